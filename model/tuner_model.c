#include "model/tuner_model.h"

#include <stdlib.h>

#include "model/rule.h"

/* These bound the time of a solve. Larger values would change no choice. */
#define MOST_SLOTS 4096.0
#define HIGHEST_T2 1e4

#define TOLERANCE 1e-7

/* Only a setting on the edge of saturation takes more. */
#define TRIAL_SWEEPS 100

static double amount(resources_t resources, int kind)
{
	return kind == 0   ? resources.cpus
	       : kind == 1 ? resources.memory
			   : resources.gpus;
}

/* The scarcest resource that every site has. It measures their sizes. */
static int common_resource(const tuner_model_t *model)
{
	double highest = 0;
	int scarcest = 0;

	for (int kind = 0; kind < 3; kind++) {
		double load = 0, capacity = 0;
		bool common = true;

		for (int i = 0; i < model->count; i++) {
			const tuned_partition_t *partition =
				model->sites[i].partition;
			resources_t work = partition->observer.moments.work;
			double level =
				resources_level(work, partition->capacity);

			common &= amount(partition->capacity, kind) > 0;
			capacity += amount(partition->capacity, kind);
			if (level > 0)
				load += partition->phi * amount(work, kind) /
					level;
		}
		if (common && load > highest * capacity) {
			highest = load / capacity;
			scarcest = kind;
		}
	}
	return scarcest;
}

/* Pools the sites' workloads. The width is in units of the resource. */
static demand_t typical_job(const tuner_model_t *model, bool by_bursts)
{
	double capacity = 0, largest = 0;
	double load = 0, variance = 0, persistence = 0;

	for (int i = 0; i < model->count; i++) {
		const tuned_partition_t *partition = model->sites[i].partition;
		demand_t own = partition->demand;
		double size = amount(partition->capacity, model->resource);
		double spread = own.phi * size * own.width * size *
				(by_bursts ? own.burst : 1);

		capacity += size;
		largest = fmax(largest, size);
		load += own.phi * size;
		variance += spread;
		persistence += spread * own.run;
	}
	if (!(persistence > 0) || load < 1e-9 * capacity)
		return (demand_t){ 0 };
	return (demand_t){ .phi = load / capacity,
			   .width = fmax(variance / load, largest / MOST_SLOTS),
			   .run = persistence / variance };
}

/*
 * The cap on each site's phi that brings the whole down to TUNER_HIGHEST_PHI.
 * Scaling all loads alike would hide a lender's owners just when guests press
 * hardest.
 */
static double phi_ceiling(const tuner_model_t *model)
{
	double ceiling = TUNER_HIGHEST_PHI;

	/* It rises each round, until no further site falls below it. */
	for (int round = 0; round < model->count; round++) {
		double room = 0, capped = 0, last = ceiling;

		for (int i = 0; i < model->count; i++) {
			const tuned_partition_t *partition =
				model->sites[i].partition;
			double size =
				amount(partition->capacity, model->resource);

			if (partition->phi > ceiling)
				capped += size;
			else
				room += size *
					(TUNER_HIGHEST_PHI - partition->phi);
		}
		ceiling = capped > 0 ? TUNER_HIGHEST_PHI + room / capped
				     : INFINITY;
		if (ceiling <= last || isinf(ceiling))
			break;
	}
	return ceiling;
}

void tuner_model_size(tuner_model_t *model, bool by_bursts)
{
	demand_t typical = typical_job(model, by_bursts);
	double ceiling = phi_ceiling(model);

	for (int i = 0; i < model->count; i++) {
		tuner_site_t *site = &model->sites[i];
		station_t *station = &model->network->stations[i];
		double capacity =
			amount(site->partition->capacity, model->resource) /
			typical.width;

		station->slots = fmax(capacity, 1);
		station->speed = capacity / station->slots;
		station->arrivals =
			fmin(site->partition->phi, ceiling) * capacity;
		site->queue_alone = station_queue_alone(station);
	}
	model->run = typical.run;
	model->corrected = false;
}

bool tuner_model_build(tuner_model_t *model, const tuner_group_t *group)
{
	const settings_t *settings = group->settings;
	int routes = 0;

	*model = (tuner_model_t){
		.sites = calloc(group->count, sizeof(tuner_site_t)),
		.station_of = calloc(settings->partition_count, sizeof(int)),
		.probe_cost = group->probe_cost,
	};
	if (!model->sites || !model->station_of)
		return false;
	for (int k = 0; k < group->count; k++) {
		int i = group->members[k];

		model->station_of[i] = -1;
		if (!(group->partitions[i].capacity.cpus > 0))
			continue;
		model->station_of[i] = model->count;
		model->sites[model->count++] =
			(tuner_site_t){ .settings = &settings->partitions[i],
					.partition = &group->partitions[i],
					.knobs = KNOBS_UNTUNED };
		routes += settings->partitions[i].give_count;
	}
	model->resource = common_resource(model);
	if (typical_job(model, false).phi == 0)
		return true;
	model->routes = calloc(routes + 1, sizeof(int));
	model->network =
		network_create(model->count, routes,
			       (balancing_t){ .push = true, .pull = true });
	if (!model->routes || !model->network)
		return false;
	tuner_model_size(model, true);
	return true;
}

void tuner_model_clear(tuner_model_t *model)
{
	network_free(model->network);
	free(model->routes);
	free(model->station_of);
	free(model->sites);
}

/* A neighbour with no capacity uses up its place in the list. */
static void apply_knobs(tuner_model_t *model)
{
	int *route = model->routes;

	for (int i = 0; i < model->count; i++) {
		const tuner_site_t *site = &model->sites[i];
		station_t *station = &model->network->stations[i];
		knobs_t knobs = rule_effective_knobs(
			settings_knobs(site->settings, site->knobs,
				       site->partition->capacity.cpus));
		int count = 0;

		station->t1 = station->slots * knobs.t1;
		station->t2 = station->slots * fmin(knobs.t2, HIGHEST_T2);
		for (int k = 0; k < knobs.neighbours; k++) {
			int j = model->station_of[site->settings->give[k]];

			if (j >= 0)
				route[count++] = j;
		}
		model->corrected &= count == station->give_count;
		station->give = route;
		station->give_count = count;
		route += count;
	}
}

static double solve(tuner_model_t *model, double bound, int sweeps)
{
	network_t *network = model->network;
	double seconds = 0;
	totals_t totals;

	apply_knobs(model);
	if (!model->corrected)
		model->corrected = correction_find(
			network->stations, model->count, &model->correction);
	if (!model->corrected || model->correction.floor > bound ||
	    !network_try(network, TOLERANCE, sweeps))
		return NAN;
	totals = network_totals(network);
	for (int i = 0; i < model->count; i++)
		seconds += model->sites[i].settings->move_cost *
			   station_rate_out(&network->stations[i],
					    &network->pressure[i],
					    &network->held[i]);
	seconds = seconds / totals.arrivals + model->probe_cost * totals.probes;
	model->wait = correction_apply(model->correction, totals.wait);
	model->cost = model->wait + seconds / model->run;
	return model->cost;
}

double tuner_model_cost(tuner_model_t *model)
{
	return solve(model, INFINITY, 0);
}

double tuner_model_try(tuner_model_t *model, double bound)
{
	double cost = solve(model, bound, TRIAL_SWEEPS);

	return isnan(cost) ? INFINITY : cost;
}

/* No guest queues, since T1 is at most 100%: the queue is all the owners'. */
forecast_t tuner_model_forecast(const tuner_model_t *model, int site)
{
	const station_t *station = &model->network->stations[site];
	const pressure_t *pressure = &model->network->pressure[site];
	const occupancy_t *held = &model->network->held[site];
	double capacity = station->slots * station->speed;
	forecast_t forecast = {
		.slots = capacity,
		.group_wait = model->wait * model->run,
		.group_cost = model->cost * model->run,
		.untuned_cost = model->untuned_cost * model->run,
		.lent = station_rate_in(pressure, held) / capacity,
		.borrowed =
			station_rate_out(station, pressure, held) / capacity,
	};

	if (station->arrivals > 1e-9 * capacity) {
		double per_job = model->run / station->arrivals;

		forecast.wait = held->queue * per_job;
		forecast.wait_alone = model->sites[site].queue_alone * per_job;
		forecast.moved_share =
			forecast.borrowed * capacity / station->arrivals;
	}
	return forecast;
}
