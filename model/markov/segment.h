/* Sums over a run of a chain's states that all have the same offered load. */
#ifndef SPILLWAY_SEGMENT_H
#define SPILLWAY_SEGMENT_H

#include <limits.h>
#include <math.h>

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

/* Keeps an offered load where its powers have finite logarithms. */
static inline double segment_clamp(double offered)
{
	return offered < 1e-100 ? 1e-100 : offered > 1e100 ? 1e100 : offered;
}

/* ln(exp(a) + exp(b)) */
static inline double log_add(double a, double b)
{
	double larger = a > b ? a : b;

	return isinf(larger) ? larger : larger + log1p(exp(-fabs(a - b)));
}

#endif
