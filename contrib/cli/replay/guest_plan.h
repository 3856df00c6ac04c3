/*
 * What the plugin makes of backfill's plan: it has the plugin's own timeline
 * and end windows say on which nodes a guest would delay no waiting job.
 */
#ifndef SPILLWAY_REPLAY_GUEST_PLAN_H
#define SPILLWAY_REPLAY_GUEST_PLAN_H

#include "contrib/cli/engine/sim.h"

typedef struct guest_plan guest_plan_t;

guest_plan_t *guest_plan_new(sim_t *sim);
void guest_plan_free(guest_plan_t *plan);

/* All of a guest that decides which waiting jobs it must leave room for. */
typedef struct {
	const membership_t *member;
	int partition;
	bool can_be_recalled; /* so not those that could preempt it */
	bool may_preempt;     /* so not those that it could preempt */
} stance_t;

static inline bool stance_bends_plan(stance_t stance)
{
	return stance.can_be_recalled || stance.may_preempt;
}

/* Completes backfill's plan for the guest's zone. All below then refer to it.
 */
void guest_plan_open(guest_plan_t *plan, stance_t stance);

/* Until when a guest may have the node, in zone_time(). */
time_t guest_plan_needed(const guest_plan_t *plan, int node);

/* From when on a waiting job would recall it from there, likewise. */
time_t guest_plan_wanted(const guest_plan_t *plan, int node);

/* By node, until when it may have it once the jobs there are preempted. */
const double *guest_plan_after_preemption(guest_plan_t *plan);

/* Takes out those on which a guest that ends then would shift a start. */
void guest_plan_spare_windows(guest_plan_t *plan, double end,
			      node_offers_t *offers);

#endif
