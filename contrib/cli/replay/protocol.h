/*
 * The threshold protocol that the Markov model describes. Guests queue in the
 * receiver, and T1 may pass its size. With l the load of a partition before
 * the event and w that of the job, which is 1 if loads count jobs:
 *
 * - push: an arrival with l + w > T2 goes to the first neighbour with
 *   l + w <= min(T1, T2). Failing that, if l + w > T1 at home, it goes to the
 *   first with l + w <= T1.
 * - pull: after a completion, a partition takes the youngest waiting job of
 *   the first of its donors with l > T2, if l + w <= T1 for itself.
 */
#ifndef SPILLWAY_REPLAY_PROTOCOL_H
#define SPILLWAY_REPLAY_PROTOCOL_H

#include "contrib/cli/engine/sim.h"

struct protocol {
	enum {
		PROTOCOL_THRESHOLDS = 0,
		/* Every job goes to the lowest band that has a partition. */
		PROTOCOL_CENTRAL,
		/* A donor from when l reaches T1 until it falls below T2. */
		PROTOCOL_HYSTERESIS
	} scheme;
	bool push, pull;
	bool counts_jobs; /* otherwise loads and thresholds are in CPUs */
	/* A pull may take a guest on, even off its home's routes. */
	bool many_hops;
	/*
	 * Per partition. Where one is NULL, the settings give it, and auto is
	 * 100%. They give the neighbours too, and auto is all.
	 */
	const double *t1, *t2;
};

/* Runs the setup's protocol. */
extern const policy_t policy_protocol;

/* Runs push alone, with the thresholds of the settings. */
extern const policy_t policy_arrival;

/*
 * For a policy that is one protocol: its begin calls protocol_begin(), and its
 * other hooks are PROTOCOL_HOOKS.
 */
void protocol_begin(sim_t *sim, protocol_t protocol);
void protocol_end(sim_t *sim);
void protocol_arrive(sim_t *sim, uint32_t job);
void protocol_completed(sim_t *sim, uint32_t job, int partition);

#define PROTOCOL_HOOKS                                                         \
	.end = protocol_end, .arrive = protocol_arrive,                        \
	.completed = protocol_completed

#endif
