/* Seeded random cases of identical partitions, for tests and benchmarks. */
#ifndef SPILLWAY_IDENTICAL_CASE_H
#define SPILLWAY_IDENTICAL_CASE_H

#include <glib.h>
#include <math.h>

#include "contrib/cli/solve/identical.h"

enum {
	CASE_PUSH,
	CASE_PULL,
	CASE_SYM,
	CASE_TRANSIT,
	CASE_HYSTERESIS,
	CASE_KINDS
};

static inline double log_uniform(GRand *random, double lowest, double highest)
{
	return exp(g_rand_double_range(random, log(lowest), log(highest)));
}

/*
 * Thresholds lie within three standard deviations of the slots, and the load
 * is as often above 0.97 as below.
 */
static inline void identical_case(network_t *network, GRand *random, int kind,
				  double slots, int most_neighbours)
{
	double spread = 3 * sqrt(slots);
	double lo = fmax(
		1, round(slots + g_rand_double_range(random, -spread, spread)));
	double hi = lo + round(g_rand_double_range(random, 0, spread));

	network->protocol =
		(balancing_t){ .push = kind != CASE_PULL,
			       .pull = kind == CASE_PULL || kind == CASE_SYM,
			       .hysteresis = kind == CASE_HYSTERESIS };
	if (network->protocol.pull)
		hi = fmax(hi, slots);
	hi += kind == CASE_TRANSIT;
	*network->stations = (station_t){
		.slots = slots,
		.arrivals = slots * (1 - log_uniform(random, 0.001, 0.95)),
		.speed = 1,
		.t1 = kind < CASE_TRANSIT ? lo : hi,
		.t2 = kind < CASE_TRANSIT ? hi : lo,
		.give_count = (int) log_uniform(random, 1, most_neighbours + 1),
	};
}

#endif
