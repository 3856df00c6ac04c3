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

/* Completes backfill's plan for the zone. The two below then refer to it. */
void guest_plan_open(guest_plan_t *plan, const zone_t *zone);

/* Until when a guest may have the node, in zone_time(). */
time_t guest_plan_needed(const guest_plan_t *plan, int node);

/* Takes out those on which a guest that ends then would shift a start. */
void guest_plan_spare_windows(guest_plan_t *plan, double end,
			      node_offers_t *offers);

#endif
