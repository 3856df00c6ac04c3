/* Sums over a run of a chain's states that all have the same offered load. */
#ifndef SPILLWAY_SEGMENT_H
#define SPILLWAY_SEGMENT_H

#include <limits.h>

#define SEGMENT_ENDLESS INT_MAX

/* For the states first <= l < end, with weights w(l) that sum to S. */
typedef struct {
	double over_first; /* ln(S / w(first)) */
	double over_end;   /* ln(S / w(end)) */
	double mean;	   /* of l - first */
} segment_t;

/*
 * The segment lies on one side of slots. It may be endless if offered < slots,
 * and offered is positive.
 */
segment_t segment_sum(int first, int end, int slots, double offered);

/* ln(w(to) / w(from)), for from <= to. */
double segment_log_ratio(int from, int to, int slots, double offered);

#endif
