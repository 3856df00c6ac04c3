/*
 * A partition as the Markov model sees it: slots, Poisson arrivals, exponential
 * run times and two thresholds, under pressure from its neighbours.
 */
#ifndef SPILLWAY_STATION_H
#define SPILLWAY_STATION_H

#include "model/markov/chain.h"

/*
 * Slots and thresholds count jobs. Values between whole numbers interpolate
 * between whole chains of the same capacity.
 */
typedef struct {
	double slots;	 /* at least 1 */
	double arrivals; /* rate */
	double speed;	 /* completions per busy slot and unit of time */
	double t1;	 /* it takes jobs while it has fewer than this */
	double t2; /* it offers arrivals while it has at least this many */
	const int *give; /* the stations that it gives to, in order */
	int give_count;
} station_t;

typedef struct {
	bool push; /* donors offer their arrivals */
	bool pull; /* receivers fetch jobs; needs t2 >= slots and t2 >= t1 */
	bool hysteresis; /* needs 1 <= t2 <= t1, and no pull */
} balancing_t;

typedef struct {
	double pushed_low, pushed_middle; /* rates of guests in these zones */
	double stay_middle,
		stay_high; /* chances that an arrival finds no taker */
	double pull_fails; /* chance that a pull finds no job */
	double pulled;	   /* rate of losing jobs while it has more than t2 */
} pressure_t;

#define PRESSURE_NONE ((pressure_t){ 0, 0, 1, 1, 1, 0 })

typedef struct {
	double low, not_low, high, idle, busy, queue; /* as in chain_mass_t */
	double surplus;				      /* P(l > t2) */
	double pulls; /* rate of completions that leave fewer than t1 jobs */
} occupancy_t;

/* Whether it both offers its arrivals and takes guests between t2 and t1. */
static inline bool station_in_transit(const station_t *station,
				      balancing_t protocol)
{
	return station->t2 < station->t1 && !protocol.hysteresis;
}

/* For whole slots and thresholds. */
chain_t station_chain(const station_t *station, balancing_t protocol,
		      const pressure_t *pressure);

occupancy_t station_solve(const station_t *station, balancing_t protocol,
			  const pressure_t *pressure);

/* The rates of jobs that move in and out. */
double station_rate_in(const pressure_t *pressure, const occupancy_t *held);
double station_rate_out(const station_t *station, const pressure_t *pressure,
			const occupancy_t *held);

/* The mean queue without any balancing: infinite if it is overloaded. */
double station_queue_alone(const station_t *station);

#endif
