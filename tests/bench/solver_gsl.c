#include "tests/bench/solver_gsl.h"

#include <glib.h>
#include <gsl/gsl_multiroots.h>
#include <math.h>

typedef struct {
	const station_t *station;
	int states;
	double *p;
	double not_low, high, queue;
} truncated_t;

/* Long enough that, even with no balancing, less than 1e-9 is cut off. */
static truncated_t truncate_chain(const station_t *station)
{
	int states =
		(int) (fmax(station->t2, station->slots) +
		       log(1e-9) / log(station->arrivals / station->slots));

	return (truncated_t){ .station = station, .states = states };
}

static void births(const station_t *station, double not_low, double high,
		   double *rates)
{
	double asked = 0, none_low = 1;

	for (int k = 0; k < station->give_count; k++) {
		asked += none_low;
		none_low *= not_low;
	}
	rates[ZONE_LOW] = station->arrivals * (1 + asked * high);
	rates[ZONE_MIDDLE] = station->arrivals;
	rates[ZONE_HIGH] = station->arrivals * none_low;
}

/* P(l + 1) / P(l) */
static double ratio(const station_t *station, const double *rates, int l)
{
	return rates[(l >= station->t1) + (l >= station->t2)] /
	       MIN(l + 1, station->slots);
}

/* Returns the total. The sums are shares of it. */
static double sum_states(truncated_t *chain, const double *p)
{
	const station_t *station = chain->station;
	double total = 0, not_low = 0, high = 0, queue = 0;

	for (int l = 0; l < chain->states; l++) {
		total += p[l];
		not_low += l >= station->t1 ? p[l] : 0;
		high += l >= station->t2 ? p[l] : 0;
		queue += p[l] * MAX(l - station->slots, 0);
	}
	chain->not_low = not_low / total;
	chain->high = high / total;
	chain->queue = queue / total;
	return total;
}

/* Outwards from t1, so that large chains stay within a double's range. */
static double fill_states(truncated_t *chain, double not_low, double high)
{
	const station_t *station = chain->station;
	int anchor = (int) MIN(station->t1, station->slots);
	double rates[ZONE_COUNT], *p = chain->p;

	births(station, not_low, high, rates);
	p[anchor] = 1;
	for (int l = anchor - 1; l >= 0; l--)
		p[l] = p[l + 1] > 1e-200 ? p[l + 1] / ratio(station, rates, l)
					 : 0;
	for (int l = anchor; l < chain->states - 1; l++)
		p[l + 1] = p[l] > 1e-200 ? p[l] * ratio(station, rates, l) : 0;
	return sum_states(chain, p);
}

static int zone_residuals(const gsl_vector *x, void *context, gsl_vector *f)
{
	truncated_t *chain = context;

	fill_states(chain, CLAMP(x->data[0], 0, 1), CLAMP(x->data[1], 0, 1));
	f->data[0] = chain->not_low - x->data[0];
	f->data[f->stride] = chain->high - x->data[1];
	return GSL_SUCCESS;
}

static int state_residuals(const gsl_vector *x, void *context, gsl_vector *f)
{
	truncated_t *chain = context;
	double rates[ZONE_COUNT];

	f->data[0] = sum_states(chain, x->data) - 1;
	births(chain->station, chain->not_low, chain->high, rates);
	for (int l = 1; l < chain->states; l++)
		f->data[l * f->stride] =
			x->data[l] -
			x->data[l - 1] * ratio(chain->station, rates, l - 1);
	return GSL_SUCCESS;
}

static double find_root(gsl_multiroot_function *function, double *start)
{
	gsl_vector_view guess = gsl_vector_view_array(start, function->n);
	gsl_multiroot_fsolver *solver = gsl_multiroot_fsolver_alloc(
		gsl_multiroot_fsolver_hybrids, function->n);
	truncated_t *chain = function->params;
	double queue = NAN;

	gsl_set_error_handler_off();
	gsl_multiroot_fsolver_set(solver, function, &guess.vector);
	for (int step = 0; step < 1000 && isnan(queue); step++) {
		if (gsl_multiroot_test_residual(solver->f, 1e-10) ==
		    GSL_SUCCESS) {
			GSL_MULTIROOT_FN_EVAL(function, solver->x, solver->f);
			queue = chain->queue;
		} else if (gsl_multiroot_fsolver_iterate(solver)) {
			break;
		}
	}
	gsl_multiroot_fsolver_free(solver);
	return queue;
}

/* Both start from the solution with no balancing. */

double gsl_queue_by_states(const station_t *station)
{
	truncated_t chain = truncate_chain(station);
	gsl_multiroot_function function = { state_residuals, chain.states,
					    &chain };
	double *p = chain.p = g_new(double, chain.states);
	double total = fill_states(&chain, 1, 0), queue;

	for (int l = 0; l < chain.states; l++)
		chain.p[l] /= total;
	queue = find_root(&function, chain.p);
	g_free(p);
	return queue;
}

double gsl_queue_by_zones(const station_t *station)
{
	truncated_t chain = truncate_chain(station);
	gsl_multiroot_function function = { zone_residuals, 2, &chain };
	double *p = chain.p = g_new(double, chain.states), queue;

	fill_states(&chain, 1, 0);
	queue = find_root(&function, (double[]){ chain.not_low, chain.high });
	g_free(p);
	return queue;
}
