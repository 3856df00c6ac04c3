/*
 * Fixed neighbours fill up together, which the model's independent stations do
 * not, so its wait is too low. This heuristic adds the wait that would remain
 * if each station were pooled with all that it reaches in three hops.
 */
#ifndef SPILLWAY_CORRECTION_H
#define SPILLWAY_CORRECTION_H

#include "model/markov/station.h"

enum {
	CORRECTION_HOPS = 3
};

/* The corrected wait is floor + slope * the model's wait. */
typedef struct {
	double floor, slope;
} correction_t;

/* From the waits with pooled stations and with no balancing. */
correction_t correction_between(double pooled, double alone);

/* The mean wait in one queue with these slots, capacity and load. */
double correction_pooled_wait(double slots, double capacity, double load);

/* Independent of the thresholds. Returns false when out of memory. */
bool correction_find(const station_t *stations, int count,
		     correction_t *correction);

double correction_apply(correction_t correction, double wait);

#endif
