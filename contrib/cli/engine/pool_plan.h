/*
 * Backfill's plan for a pool of CPUs that are all alike. It matters only how
 * many are free at each time, so the work does not grow with a job's width.
 */
#ifndef SPILLWAY_ENGINE_POOL_PLAN_H
#define SPILLWAY_ENGINE_POOL_PLAN_H

#include "contrib/cli/engine/queue.h"
#include "contrib/cli/engine/zone.h"

/* So many CPUs are free from then until the next. */
typedef struct {
	double from;
	uint32_t cpus;
} supply_t;

/* Begins as all zeros, but for the zone. */
typedef struct {
	const zone_t *zone;
	holes_t holes; /* as of the last reservation or start */

	/* The module's own */
	VECTOR(supply_t) supplies; /* as far ahead as they have been needed */
	size_t next_running;
	double last_start;
} pool_plan_t;

void pool_plan_destroy(pool_plan_t *plan);
void pool_plan_clear(pool_plan_t *plan);

/* The first time from which that many are free for so long, or INFINITY. */
double pool_plan_start(pool_plan_t *plan, uint32_t cpus, double length,
		       double now);

/* Reserves them from such a time on. Returns whether the holes have changed. */
bool pool_plan_reserve(pool_plan_t *plan, uint32_t cpus, double from,
		       double until);

/* Call when a job has started. */
void pool_plan_occupy(pool_plan_t *plan, uint32_t cpus, double end);

#endif
