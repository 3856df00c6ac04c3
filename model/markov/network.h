/*
 * Unequal stations joined by routes. Each is solved as if it were independent
 * of the others, under the pressure that they put on it, until nothing changes.
 */
#ifndef SPILLWAY_NETWORK_H
#define SPILLWAY_NETWORK_H

#include "model/markov/station.h"

typedef struct {
	balancing_t protocol;
	int count;
	station_t *stations; /* the caller fills these in */

	/* The solution, per station. */
	pressure_t *pressure;
	occupancy_t *held;
	int *take_count; /* how many stations give to it */

	struct network_scratch *scratch;
} network_t;

/* Over all jobs. Times are infinite if a station is saturated. */
typedef struct {
	double arrivals; /* rate */
	double wait, response;
	double moved_share;
	double probes;	    /* per job */
	double utilisation; /* share of busy slots */
} totals_t;

/* routes bounds the sum of give_count. Returns NULL when out of memory. */
network_t *network_create(int count, int routes, balancing_t protocol);
void network_free(network_t *network);

/*
 * Starts from the last solution. tolerance is absolute, in probabilities.
 * Returns false if it does not converge; a saturated station is no failure.
 */
bool network_solve(network_t *network, double tolerance);

/* The same, but gives up after so many sweeps over the stations. */
bool network_try(network_t *network, double tolerance, int sweeps);

/* Saves the last solution, and makes the next solve start from the one saved.
 */
void network_save(network_t *network);
void network_restore(network_t *network);

/* P(l < t1) and P(l >= t2), or the masses of the layers under hysteresis. */
double network_p_receiver(const network_t *network, int station);
double network_p_donor(const network_t *network, int station);

totals_t network_totals(const network_t *network);

#endif
