#include "contrib/cli/solve/bracket.h"

#include <math.h>
#include <stdbool.h>

enum {
	MOST_STEPS = 400
};

/* A secant through points further apart than this proves nothing. */
#define LOCAL 1e-4

typedef struct {
	double below, above;
	double last_step, step_before;
} search_t;

/* Towards the root, in steps that grow until it is passed. */
static double widen(const search_t *search, double secant, double residual)
{
	double last = fabs(search->last_step), longest = fmax(4 * last, 2);

	/* The map hardly depends on z here, so its value is about the root. */
	if (last > 0 && fabs(secant - residual) < 0.1 * fabs(residual))
		return secant;
	if (!(secant * residual > 0) || fabs(secant) > longest)
		return copysign(longest, residual);
	/* Secants creep along a residual that only tends to zero. */
	return fabs(secant) > 0.7 * last && fabs(secant) < 2 * last
		       ? copysign(2 * last, residual)
		       : secant;
}

/* Bisects when the secant leaves the bracket or stops closing in. */
static double narrow(const search_t *search, double secant, double z)
{
	if (z + secant >= search->below && z + secant <= search->above &&
	    fabs(secant) < fabs(search->step_before) / 2)
		return secant;
	return (search->below + search->above) / 2 - z;
}

double bracket_solve(double (*map)(void *context, double z), void *context,
		     double start, double tolerance)
{
	search_t search = { -INFINITY, INFINITY, 0, INFINITY };
	double z = start, last_residual = 0;

	for (int steps = 0; steps < MOST_STEPS; steps++) {
		double residual = map(context, z) - z, secant = residual;
		double scale = 1 + fabs(z), enough = tolerance * scale, step;
		bool local = steps && fabs(search.last_step) < LOCAL * scale;

		if (isnan(residual))
			break;
		*(residual > 0 ? &search.below : &search.above) = z;
		if (steps)
			secant *= search.last_step / (last_residual - residual);
		if (fabs(residual) < enough / 100 ||
		    search.above - search.below < 2 * enough ||
		    (local && fabs(secant) < enough))
			return z;
		step = isinf(search.above - search.below)
			       ? widen(&search, secant, residual)
			       : narrow(&search, secant, z);
		if (fabs(step) < enough)
			step = copysign(enough, residual);
		search.step_before = steps ? search.last_step : INFINITY;
		search.last_step = step;
		last_residual = residual;
		z += step;
	}
	return NAN;
}
