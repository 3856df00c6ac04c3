/*
 * The simulated cluster as the rule sees it. There is a pass after every event,
 * so jobs that could start in no receiver are shown only as demand.
 */
#ifndef SPILLWAY_REPLAY_SNAPSHOT_H
#define SPILLWAY_REPLAY_SNAPSHOT_H

#include "contrib/cli/replay/openings.h"

typedef struct snapshot snapshot_t;

snapshot_t *snapshot_new(sim_t *sim, const guest_terms_t *terms,
			 openings_t *openings);
void snapshot_free(snapshot_t *snapshot);

/* One per partition. The caller keeps their knobs. */
partition_view_t *snapshot_views(const snapshot_t *snapshot);

/* Must hear of each job as it arrives. */
void snapshot_submitted(snapshot_t *snapshot, uint32_t job);

/*
 * Brings the views up to date, and returns true, if some job could start in a
 * receiver or if always is set. The cluster must be settled.
 */
bool snapshot_take(snapshot_t *snapshot, bool always);

/* The same for patience: with only the jobs that may have waited long enough.
 */
bool snapshot_take_oldest(snapshot_t *snapshot);

#endif
