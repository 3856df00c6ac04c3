/*
 * Which waiting jobs might start in a receiver now. This spares the rule and
 * the plugin's checks the jobs for which there plainly is no room.
 */
#ifndef SPILLWAY_REPLAY_OPENINGS_H
#define SPILLWAY_REPLAY_OPENINGS_H

#include "contrib/cli/replay/guest_start.h"
#include "contrib/cli/replay/route_tally.h"

enum {
	/* Deeper jobs never move, so that an overload takes linear time. */
	OFFERED_DEPTH = 2000
};

typedef struct openings openings_t;

/* It makes itself the one who hears of each new entry in a queue. */
openings_t *openings_new(sim_t *sim, guest_terms_t *terms, const mover_t *mover,
			 route_tally_t *routes);
void openings_free(openings_t *openings);

/*
 * Looks for receivers with a free CPU, and returns whether there is any. One
 * with a deep queue is left until backfill's next cycle, which plans it anyway.
 */
bool openings_begin(openings_t *openings);

/* What guests may preempt there, as of then. */
resources_t openings_preemptable(const openings_t *openings, int to);

/* Turns to a donor. Returns the CPUs that its jobs might have of those. */
double openings_for(openings_t *openings, int donor);

/* Whether a job of that donor might start in any of them. */
bool openings_admit(openings_t *openings, const entry_t *entry);

/* Whether it might in this receiver, whatever the donor at hand is. */
reason_t openings_objection(openings_t *openings, const entry_t *entry, int to);

/* Tells that the donor's queue has been gone through up to this entry. */
void openings_walked(openings_t *openings, const queued_t *last);

#endif
