#include "contrib/cli/solve/identical.h"

#include "contrib/cli/solve/bracket.h"
#include "model/markov/segment.h"

/* The chain does not tell rarer failures of a pull apart. */
#define RAREST_LOG_FAILURE 69.0

/*
 * Time is in run times. The outer unknown is the log odds of not being low.
 * Where there is an inner one, it is the log odds of being high if not low
 * (transit), or of a waiting job's not being pulled away (pull).
 */
typedef struct {
	balancing_t protocol;
	chain_t chain;
	bool transit;
	double arrivals, neighbours, tolerance;

	/* Follow from the outer unknown. */
	double log_low, not_low;
	double none_low; /* P(a push finds no low neighbour) */
	double asked; /* offers that reach a low station, per donor's arrival */

	double inner;
	segment_t middle;
	double log_upper;   /* ln(P(not low) / P(lo)) */
	double high_share;  /* P(high | not low) */
	double log_failure; /* -ln P(a pull finds no job) */
	pressure_t pressure;
} solver_t;

/* ln p, from ln(p / (1 - p)). */
static double log_chance(double log_odds)
{
	return -log_add(0, -log_odds);
}

/* 1 + y + ... + y^(terms - 1) */
static double geometric_series(double log_y, double terms)
{
	return log_y < 0 ? expm1(terms * log_y) / expm1(log_y) : terms;
}

/* As segment_sum(), for a segment that may span slots, but with no mean. */
static segment_t segment_span(int first, int end, int slots, double offered)
{
	segment_t below, above;
	double over_knee;

	if (first >= slots || end <= slots)
		return segment_sum(first, end, slots, offered);
	below = segment_sum(first, slots, slots, offered);
	above = segment_sum(slots, end, slots, offered);
	over_knee = log_add(below.over_end, above.over_first);
	return (segment_t){ over_knee - below.over_end + below.over_first,
			    over_knee - above.over_first + above.over_end,
			    NAN };
}

static void weigh_middle(solver_t *solver, double offered)
{
	const chain_t *chain = &solver->chain;

	if (chain->lo < chain->hi)
		solver->middle =
			segment_span(chain->lo, chain->hi, chain->slots,
				     segment_clamp(offered));
}

/* Sets log_upper and high_share. Returns the log odds of the latter. */
static double weigh_high(solver_t *solver, double offered)
{
	const chain_t *chain = &solver->chain;
	double high = segment_span(chain->hi, SEGMENT_ENDLESS, chain->slots,
				   segment_clamp(offered))
			      .over_first;
	double log_odds = high - solver->middle.over_end, log_share;

	if (chain->lo == chain->hi) {
		solver->log_upper = high;
		solver->high_share = 1;
		return INFINITY;
	}
	log_share = log_chance(log_odds);
	solver->log_upper = solver->middle.over_first + log_odds - log_share;
	solver->high_share = exp(log_share);
	return log_odds;
}

static double map_transit(void *context, double log_odds)
{
	solver_t *solver = context;
	pressure_t *pressure = &solver->pressure;
	double log_share = log_chance(log_odds);
	double staying = solver->arrivals * solver->none_low;

	pressure->pushed_middle =
		staying * exp(log_share) *
		geometric_series(log_share, solver->neighbours);
	pressure->stay_high =
		solver->none_low * exp(solver->neighbours * log_share);
	weigh_middle(solver, staying + pressure->pushed_middle);
	return weigh_high(solver, solver->arrivals * pressure->stay_high);
}

static double map_pull(void *context, double log_odds)
{
	solver_t *solver = context;
	double slots = solver->chain.slots;
	double offered =
		solver->arrivals * solver->none_low / (1 + exp(-log_odds));
	double surplus, asked, log_pulled;

	weigh_high(solver, offered);
	surplus = solver->not_low * solver->high_share * offered / slots;
	solver->log_failure = -solver->neighbours * log1p(-surplus);
	asked = surplus > 1e-200 ? -expm1(-solver->log_failure) / surplus
				 : solver->neighbours;
	log_pulled = log(solver->arrivals * asked *
			 (1 + solver->asked * solver->high_share) / slots) +
		     solver->log_failure + solver->log_low;
	solver->pressure.pulled = slots * exp(fmin(log_pulled, 200));
	return -log_pulled;
}

static bool solve_inner(solver_t *solver, double (*map)(void *, double))
{
	solver->inner = bracket_solve(map, solver, solver->inner,
				      solver->tolerance / 10);
	return !isnan(solver->inner);
}

/* Sets all of the pressure. Returns false on failure. */
static bool apply_pressure(solver_t *solver)
{
	pressure_t *pressure = &solver->pressure;
	double offering = 1; /* P(a station offers | it is not low) */

	pressure->stay_high = solver->none_low;
	if (solver->transit) {
		pressure->stay_middle = solver->none_low;
		if (!solve_inner(solver, map_transit))
			return false;
	} else if (!solver->protocol.hysteresis) {
		if (!solver->protocol.pull)
			weigh_high(solver, solver->arrivals * solver->none_low);
		else if (!solve_inner(solver, map_pull))
			return false;
		offering = solver->high_share;
	}
	pressure->pushed_low = solver->arrivals * solver->asked * offering;
	pressure->pull_fails =
		exp(-fmin(solver->log_failure, RAREST_LOG_FAILURE));
	return true;
}

static double map_outer(void *context, double log_odds)
{
	solver_t *solver = context;
	chain_t *chain = &solver->chain;
	double log_not_low = log_chance(log_odds), offered;

	solver->log_low = log_not_low - log_odds;
	solver->not_low = exp(log_not_low);
	if (solver->protocol.push) {
		solver->none_low = exp(solver->neighbours * log_not_low);
		solver->asked =
			solver->not_low *
			geometric_series(log_not_low, solver->neighbours);
	}
	if (!apply_pressure(solver))
		return NAN;
	offered = (solver->arrivals + solver->pressure.pushed_low) /
		  solver->pressure.pull_fails;
	if (chain->hysteresis) {
		chain->offered[ZONE_LOW] = offered;
		chain->offered[ZONE_HIGH] = solver->arrivals * solver->none_low;
		return chain_solve(chain).log_odds;
	}
	return solver->log_upper -
	       segment_span(0, chain->lo, chain->slots, offered).over_end +
	       fmax(solver->log_failure - RAREST_LOG_FAILURE, 0);
}

static bool find_pressure(const station_t *station, balancing_t protocol,
			  pressure_t *pressure)
{
	solver_t solver = {
		.protocol = protocol,
		.chain = station_chain(station, protocol, &PRESSURE_NONE),
		.transit = station_in_transit(station, protocol),
		.arrivals = station->arrivals / station->speed,
		.neighbours = station->give_count,
		/* Rounding in the chain grows with its length. */
		.tolerance = 2e-12 + 1e-15 * station->slots,
		.none_low = 1,
		.pressure = PRESSURE_NONE,
	};
	double start;

	if (!solver.transit && !protocol.hysteresis)
		weigh_middle(&solver, solver.arrivals);
	/* Among idle neighbours. At a light load that is already the answer. */
	start = map_outer(&solver, -100);
	if (isnan(bracket_solve(map_outer, &solver, start, solver.tolerance)))
		return false;
	*pressure = solver.pressure;
	pressure->pushed_low *= station->speed;
	pressure->pushed_middle *= station->speed;
	pressure->pulled *= station->speed;
	return true;
}

bool identical_solve(network_t *network)
{
	const station_t *station = network->stations;

	*network->take_count = station->give_count;
	*network->pressure = PRESSURE_NONE;
	if (station->give_count &&
	    !find_pressure(station, network->protocol, network->pressure))
		return false;
	*network->held =
		station_solve(station, network->protocol, network->pressure);
	return isfinite(network->held->queue);
}

correction_t identical_correction(const station_t *station, int count)
{
	double pooled =
		fmin(count, 1.0 + CORRECTION_HOPS * station->give_count);
	double capacity = station->slots * station->speed;

	return correction_between(
		correction_pooled_wait(pooled * station->slots,
				       pooled * capacity,
				       station->arrivals / capacity),
		station_queue_alone(station) / station->arrivals);
}
