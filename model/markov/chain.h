/*
 * One partition as a birth-death chain over l, its number of jobs. A solve
 * takes O(sqrt(slots)), however long the queue and however far the thresholds.
 */
#ifndef SPILLWAY_CHAIN_H
#define SPILLWAY_CHAIN_H

#include <stdbool.h>

enum {
	ZONE_LOW,    /* l < lo */
	ZONE_MIDDLE, /* lo <= l < hi */
	ZONE_HIGH,   /* hi <= l */
	ZONE_COUNT
};

/*
 * P(l + 1) / P(l) = offered[zone of l] / min(l + 1, slots).
 *
 * With hysteresis the zones are two layers that overlap in the middle one: the
 * chain enters the high layer when l rises to hi, and the low one when l falls
 * below lo, which must be at least 1. offered[ZONE_MIDDLE] is then unused.
 */
typedef struct {
	int slots, lo, hi;
	bool hysteresis;
	double offered[ZONE_COUNT];
} chain_t;

typedef struct {
	double low, not_low, high; /* probabilities of the zones */
	double idle;		   /* P(l < slots) */
	double busy, queue;	   /* mean numbers of jobs */

	/* These hold where the probabilities underflow. */
	double log_odds;  /* ln(not_low / low) */
	double log_total; /* -ln P(lo), or -ln(layer switches per run time) */
} chain_mass_t;

/* A saturated chain is always in the high zone, with an infinite queue. */
bool chain_saturated(const chain_t *chain);

chain_mass_t chain_solve(const chain_t *chain);

/* Fills p with P(l = first), P(l = first + 1) and so on. */
void chain_probabilities(const chain_t *chain, int first, int count, double *p);

#endif
