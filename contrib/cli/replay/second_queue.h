/* spillway_patience: hosts model/patience.h in the simulated cluster. */
#ifndef SPILLWAY_REPLAY_SECOND_QUEUE_H
#define SPILLWAY_REPLAY_SECOND_QUEUE_H

#include "contrib/cli/replay/snapshot.h"

typedef struct {
	/* Set by the caller, before second_queue_init() */
	sim_t *sim;
	guest_terms_t *terms;
	mover_t *mover;
	snapshot_t *snapshot;
	route_tally_t *routes;

	/* The module's own */
	double period, due;
	size_t queued;		    /* twice, after the last pass */
	plan_t *plans;		    /* by zone, each for one job at a time */
	backfill_options_t options; /* of those */
} second_queue_t;

void second_queue_init(second_queue_t *host);
void second_queue_destroy(second_queue_t *host);

/* Makes a pass if one is due, and books the next. The cluster must be settled.
 */
void second_queue_poll(second_queue_t *host);

#endif
