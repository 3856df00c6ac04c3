/*
 * Which waiting job starts next. Slurm's main scheduler starts the first jobs
 * of each queue as soon as they fit, and backfill runs in cycles.
 */
#ifndef SPILLWAY_ENGINE_SCHEDULER_H
#define SPILLWAY_ENGINE_SCHEDULER_H

#include "contrib/cli/engine/backfill.h"

/* Some zones, each at most once. */
typedef struct {
	VECTOR(const zone_t *) list;
	bool *has;
} zone_list_t;

typedef struct {
	/* Set by the caller, before scheduler_init() */
	backfill_t backfill;
	bool zones_compete; /* jobs wait in several, so their order matters */

	double next_cycle; /* or INFINITY */
	uint64_t *changes; /* by zone: grows as its nodes or queues change */

	/* The scheduler's own */
	zone_list_t for_main, for_backfill;
	size_t *entry_counts; /* by zone */
	double now, last_cycle;
	bool is_in_cycle, wants_cycle, was_short;
	start_t best, other;
	node_set_t barred;
	VECTOR(entry_t *) heads;
} scheduler_t;

/* It makes itself the listener of the waiting jobs. */
void scheduler_init(scheduler_t *scheduler);
void scheduler_destroy(scheduler_t *scheduler);

/* Call whenever time has passed, before anything else. */
void scheduler_set_time(scheduler_t *scheduler, double now);

/* Returns NULL if no job can start. The caller must start the one it gets. */
const start_t *scheduler_next(scheduler_t *scheduler);

/* The same for a job that is sent to a partition, and that none is ahead of. */
const start_t *scheduler_at_once(scheduler_t *scheduler, uint32_t job,
				 int partition);

void scheduler_started(scheduler_t *scheduler, const start_t *start,
		       double end);

/* Call when jobs have left the zone's nodes, or come back to them. */
void scheduler_zone_changed(scheduler_t *scheduler, const zone_t *zone);

/* Whether scheduler_next() has nothing to look at. */
bool scheduler_is_settled(const scheduler_t *scheduler);

/* Whether a cycle is to come that will plan the zone's deep queues afresh. */
bool scheduler_awaits_cycle(const scheduler_t *scheduler, const zone_t *zone);

static inline bool scheduler_has_queue(const scheduler_t *scheduler,
				       const zone_t *zone)
{
	return scheduler->entry_counts[zone->index];
}

#endif
