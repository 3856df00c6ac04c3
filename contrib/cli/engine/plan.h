/*
 * Backfill's plan for one zone. Each waiting job in turn gets the earliest
 * start that the running jobs' limits allow, on nodes that no job before it has
 * during its run. As in Slurm, it then has those nodes whole.
 */
#ifndef SPILLWAY_ENGINE_PLAN_H
#define SPILLWAY_ENGINE_PLAN_H

#include "contrib/cli/engine/ask.h"
#include "contrib/cli/engine/pool_plan.h"

typedef struct {
	uint32_t job;
	int partition;
	double start; /* INFINITY, with no nodes, if it is beyond the window */
	size_t first_node, node_count; /* in the plan's nodes */
} reservation_t;

typedef struct {
	double *needed; /* by node: from when on a waiting job has it */
	VECTOR(reservation_t) reservations;
	VECTOR(int) nodes;
	/* Changes whenever a node that has room now is needed sooner. */
	uint64_t version;
	pool_plan_t pool; /* of a zone that is counted, in place of nodes */
	struct planner *planner;
} plan_t;

void plan_init(plan_t *plan, const zone_t *zone,
	       const backfill_options_t *options);
void plan_destroy(plan_t *plan);

/* Forgets all reservations. Call it when a running job has ended. */
void plan_clear(plan_t *plan);

const reservation_t *plan_reserve(plan_t *plan, const ask_t *ask, double now);

/* Call when a job has started that delays no reservation. */
void plan_occupy(plan_t *plan, const placement_t *placement, double end);

/* What is free now and until when, or NULL if needed says that. */
static inline const holes_t *plan_holes(const plan_t *plan)
{
	return plan->pool.supplies.count && plan->reservations.count
		       ? &plan->pool.holes
		       : NULL;
}

#endif
