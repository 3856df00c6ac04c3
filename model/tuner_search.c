#include "model/tuner_search.h"

/* A knob changes only to save this share of the cost. */
#define CLEAR_GAIN 0.03

/* A search goes on past a cost that is only this much above the best. */
#define LEVEL 0.001

/* T2 leaves 100% only to save each job this share of a run time. */
#define WORTHWHILE 0.001

enum {
	LOWEST_T1_PERCENT = 80,
	T1_STEP_PERCENT = 4
};

/* T1 rises again only when the added wait is this far within owner_wait. */
#define T1_RELEASE 0.75

/* How long a donor's queue may be, in run times of its draining. */
static const double patience[] = { 0.025, 0.05, 0.1, 0.2,  0.4, 0.8,
				   1.6,	  3.2,	6.4, 12.8, 25.6 };

static double highest_move_cost(const tuner_model_t *model)
{
	double highest = 0;

	for (int i = 0; i < model->count; i++) {
		const partition_settings_t *site = model->sites[i].settings;

		if (site->give_count && site->t2.kind == THRESHOLD_AUTO)
			highest = fmax(highest, site->move_cost);
	}
	return highest;
}

/*
 * A queue drains by the spare capacity and, even where there is none, by
 * chance, which grows as the root of the slots.
 */
static void try_patience(tuner_model_t *model, double runs)
{
	double highest = highest_move_cost(model);

	for (int i = 0; i < model->count; i++) {
		const station_t *station = &model->network->stations[i];
		tuner_site_t *site = &model->sites[i];
		double capacity = station->slots * station->speed;
		double drain = fmax(capacity - station->arrivals, 0) +
			       sqrt(capacity * station->speed);
		double queue =
			runs * drain * site->settings->move_cost / highest;

		site->knobs.t2 = 1;
		if (site->settings->give_count &&
		    site->settings->t2.kind == THRESHOLD_AUTO)
			site->knobs.t2 +=
				round(100 * queue / station->slots) / 100;
	}
}

/* Returns false if the last choice was 100% everywhere. */
static bool try_last_t2(tuner_model_t *model)
{
	bool raised = false;

	for (int i = 0; i < model->count; i++) {
		tuner_site_t *site = &model->sites[i];
		double last = site->partition->knobs.t2;

		site->knobs.t2 =
			last > 1 && site->settings->give_count ? last : 1;
		raised |= site->knobs.t2 > 1;
	}
	return raised;
}

static void choose_t2(tuner_model_t *model)
{
	double at_full = tuner_model_cost(model);
	double best = at_full, best_runs = 0, margin;

	/* Even with no moves at all, too little would be saved. */
	if (!isfinite(at_full) ||
	    highest_move_cost(model) *
			    network_totals(model->network).moved_share <=
		    model->run * WORTHWHILE / 2)
		return;
	network_save(model->network);
	for (size_t k = 0; k < sizeof(patience) / sizeof(*patience); k++) {
		double cost;

		try_patience(model, patience[k]);
		cost = tuner_model_try(model, INFINITY);
		if (cost > best * (1 + LEVEL))
			break;
		if (cost < best) {
			best = cost;
			best_runs = patience[k];
			network_save(model->network);
		}
	}
	network_restore(model->network);
	/* No threshold has a say in the floor. */
	margin =
		fmax(CLEAR_GAIN * (best - model->correction.floor), WORTHWHILE);
	if (at_full - best > margin / 2 && try_last_t2(model) &&
	    tuner_model_cost(model) - best <= margin)
		return;
	try_patience(model, at_full - best > margin ? best_runs : 0);
}

static bool owners_suffer(const tuner_model_t *model, int i)
{
	const tuner_site_t *site = &model->sites[i];
	forecast_t forecast = tuner_model_forecast(model, i);
	double allowed = site->settings->owner_wait;

	if (site->knobs.t1 > site->partition->knobs.t1)
		allowed *= T1_RELEASE;
	return site->settings->t1.kind == THRESHOLD_AUTO &&
	       forecast.lent > forecast.borrowed + 1e-6 &&
	       forecast.wait - forecast.wait_alone > allowed;
}

/*
 * All step down together, since what one lender refuses goes to the others.
 * Returns the cost of the result.
 */
static double choose_t1(tuner_model_t *model)
{
	for (;;) {
		double cost = tuner_model_cost(model);
		bool lowered = false;

		for (int i = 0; i < model->count && !isnan(cost); i++) {
			knobs_t *knobs = &model->sites[i].knobs;
			double percent = round(100 * knobs->t1);

			if (percent > LOWEST_T1_PERCENT &&
			    owners_suffer(model, i)) {
				knobs->t1 = (percent - T1_STEP_PERCENT) / 100;
				lowered = true;
			}
		}
		if (!lowered)
			return cost;
	}
}

static void try_neighbours(tuner_model_t *model, int neighbours)
{
	for (int i = 0; i < model->count; i++)
		model->sites[i].knobs.neighbours = neighbours;
}

static double cost_of_neighbours(tuner_model_t *model, int neighbours,
				 double bound)
{
	try_neighbours(model, neighbours);
	return tuner_model_try(model, bound);
}

/* best starts as the cost with every neighbour. */
static void choose_neighbours(tuner_model_t *model, double best)
{
	int longest = 0, last = NEIGHBOURS_ALL, choice = NEIGHBOURS_ALL;
	double with_last = best;

	for (int i = 0; i < model->count; i++) {
		const tuner_site_t *site = &model->sites[i];

		if (site->settings->neighbours == NEIGHBOURS_AUTO &&
		    site->settings->give_count > longest) {
			longest = site->settings->give_count;
			last = site->partition->knobs.neighbours;
		}
	}
	if (longest < 2)
		return;
	network_save(model->network);
	/* Down the powers of two, until fewer cost more. */
	for (int v = 1 << ilogb(longest - 1); v > 0; v /= 2) {
		double cost = cost_of_neighbours(model, v, best * (1 + LEVEL));

		if (cost > best * (1 + LEVEL))
			break;
		if (cost < best) {
			best = cost;
			choice = v;
			network_save(model->network);
		}
	}
	network_restore(model->network);
	if (last != choice && last < longest) {
		with_last = cost_of_neighbours(model, last,
					       best * (1 + CLEAR_GAIN));
		network_restore(model->network);
	}
	try_neighbours(model, last > 0 && with_last <= best * (1 + CLEAR_GAIN)
				      ? last
				      : choice);
}

static tuner_status_t search(tuner_model_t *model)
{
	double untuned = tuner_model_cost(model), cost;

	model->untuned_cost = untuned;
	if (isnan(untuned))
		return TUNER_FAILED;
	/*
	 * A burst fills a lender as one wide job would, but a donor keeps or
	 * offers its jobs one by one.
	 */
	tuner_model_size(model, false);
	choose_t2(model);
	tuner_model_size(model, true);
	cost = choose_t1(model);
	if (isfinite(cost)) {
		choose_neighbours(model, cost);
		cost = tuner_model_cost(model);
	}
	if (isnan(cost))
		return TUNER_FAILED;
	return isfinite(untuned) ? TUNER_TUNED : TUNER_SATURATED;
}

static void publish(const tuner_model_t *model, const tuner_group_t *group)
{
	for (int k = 0; k < group->count; k++) {
		int member = group->members[k];
		int site = model->network ? model->station_of[member] : -1;
		tuned_partition_t *partition = &group->partitions[member];

		partition->knobs =
			site < 0 ? KNOBS_UNTUNED : model->sites[site].knobs;
		partition->forecast =
			site < 0 ? (forecast_t){ 0 }
				 : tuner_model_forecast(model, site);
	}
}

tuner_status_t tuner_search(const tuner_group_t *group)
{
	tuner_status_t status = TUNER_FAILED;
	tuner_model_t model;

	if (tuner_model_build(&model, group))
		status = model.network ? search(&model) : TUNER_TUNED;
	if (status != TUNER_FAILED)
		publish(&model, group);
	tuner_model_clear(&model);
	return status;
}
