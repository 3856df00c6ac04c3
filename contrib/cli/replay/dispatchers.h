/* The classic dispatchers, for comparison only: the plugin has none of them. */
#ifndef SPILLWAY_REPLAY_DISPATCHERS_H
#define SPILLWAY_REPLAY_DISPATCHERS_H

#include "contrib/cli/engine/sim.h"

extern const policy_t policy_random, policy_round_robin, policy_shortest_queue,
	policy_central, policy_receiver, policy_symmetric, policy_reservation;

/* These gather arrivals into batches, and map each by predicted completion. */
extern const policy_t policy_min_min, policy_max_min, policy_sufferage;

/*
 * Fills choices, which has room for every partition, with home and then those
 * on its routes that admit the job. Returns their number.
 */
int dispatch_choices(const sim_t *sim, uint32_t job, int *choices);

#endif
