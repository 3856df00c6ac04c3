#include "model/tuner.h"

#include <stdlib.h>
#include <string.h>

#include "model/tuner_search.h"

/* Changes smaller than these are within the noise of the estimates. */
#define PHI_STEP 0.04
#define SHAPE_STEP 0.25
#define CAPACITY_STEP 0.02
#define PROBE_COST_STEP 1.0

static void observe(const settings_t *settings, tuned_partition_t *partitions,
		    double now)
{
	job_moments_t all = { 0 };

	for (int i = 0; i < settings->partition_count; i++)
		job_moments_add(&all, &partitions[i].observer.moments);
	for (int i = 0; i < settings->partition_count; i++) {
		tuned_partition_t *partition = &partitions[i];

		partition->demand = observer_demand(&partition->observer, now,
						    settings->tune_period,
						    partition->capacity, &all);
		partition->phi = partition->demand.phi;
	}
}

static double mean_phi(const settings_t *settings,
		       const tuned_partition_t *partitions)
{
	double load = 0, cpus = 0;

	for (int i = 0; i < settings->partition_count; i++) {
		if (settings->route_count &&
		    !settings_is_routed(&settings->partitions[i]))
			continue;
		load += partitions[i].phi * partitions[i].capacity.cpus;
		cpus += partitions[i].capacity.cpus;
	}
	return cpus > 0 ? load / cpus : 0;
}

/* Of all that the search reads. Never zero. */
static uint64_t hash_settings(const partition_settings_t *partition)
{
	const double numbers[] = {
		partition->t1.kind,    partition->t1.value,
		partition->t2.kind,    partition->t2.value,
		partition->neighbours, partition->move_cost,
		partition->owner_wait, partition->take_count
	};
	uint64_t hash = 0;

	for (int k = 0; k < partition->give_count; k++)
		hash = hash * 33 + partition->give[k] + 1;
	for (size_t k = 0; k < sizeof(numbers) / sizeof(*numbers); k++) {
		uint64_t bits;

		memcpy(&bits, &numbers[k], sizeof(bits));
		hash = (hash ^ bits ^ (bits >> 32)) * 0x100000001b3;
	}
	return hash << 1 | 1;
}

static bool is_near(double a, double b, double step)
{
	return a <= b * (1 + step) && b <= a * (1 + step);
}

static bool is_like(demand_t a, demand_t b)
{
	if (fabs(a.phi - b.phi) > PHI_STEP * (b.phi > 1 ? b.phi : 1) ||
	    (a.phi > 0) != (b.phi > 0))
		return false;
	return is_near(a.width, b.width, SHAPE_STEP) &&
	       is_near(a.run, b.run, SHAPE_STEP) &&
	       is_near(a.burst, b.burst, 2 * SHAPE_STEP);
}

static bool is_current(const partition_settings_t *settings,
		       const tuned_partition_t *partition, double probe_cost)
{
	const tuner_basis_t *basis = &partition->basis;
	resources_t now = partition->capacity, then = basis->capacity;

	if (partition->status == TUNER_COLD &&
	    partition->observer.finished != basis->finished)
		return false;
	return is_like(partition->demand, basis->demand) &&
	       is_near(now.cpus, then.cpus, CAPACITY_STEP) &&
	       is_near(now.memory, then.memory, CAPACITY_STEP) &&
	       is_near(now.gpus, then.gpus, CAPACITY_STEP) &&
	       is_near(probe_cost, basis->probe_cost, PROBE_COST_STEP) &&
	       basis->knobs.t1 == partition->knobs.t1 &&
	       basis->knobs.t2 == partition->knobs.t2 &&
	       basis->knobs.neighbours == partition->knobs.neighbours &&
	       basis->settings == hash_settings(settings);
}

static int find_root(int *parent, int i)
{
	while (parent[i] != i)
		i = parent[i] = parent[parent[i]];
	return i;
}

/* Gives the partitions that routes join the same root. */
static void join_routes(const settings_t *settings, int *parent)
{
	for (int i = 0; i < settings->partition_count; i++)
		parent[i] = i;
	for (int i = 0; i < settings->partition_count; i++) {
		const partition_settings_t *donor = &settings->partitions[i];
		int root = find_root(parent, i);

		for (int k = 0; k < donor->give_count; k++)
			parent[find_root(parent, donor->give[k])] = root;
	}
}

static void tune_group(const tuner_group_t *group)
{
	tuner_status_t status = TUNER_COLD;
	double finished = 0;

	for (int k = 0; k < group->count; k++)
		finished +=
			group->partitions[group->members[k]].observer.finished;
	if (finished >= TUNER_WARM_JOBS)
		status = tuner_search(group);
	for (int k = 0; k < group->count; k++) {
		int i = group->members[k];
		tuned_partition_t *partition = &group->partitions[i];

		if (status == TUNER_COLD)
			partition->knobs = KNOBS_UNTUNED;
		partition->status = status;
		partition->basis = (tuner_basis_t){
			.settings =
				hash_settings(&group->settings->partitions[i]),
			.capacity = partition->capacity,
			.demand = partition->demand,
			.probe_cost = group->probe_cost,
			.finished = partition->observer.finished,
			.knobs = partition->knobs,
		};
	}
}

/* Tunes each group that has a stale partition, from first on. */
static bool tune_stale(const settings_t *settings,
		       tuned_partition_t *partitions, int first,
		       double probe_cost)
{
	int count = settings->partition_count;
	int *parent = calloc(2 * (size_t) count, sizeof(int)), *members;

	if (!parent)
		return false;
	members = parent + count;
	join_routes(settings, parent);
	for (int i = first; i < count; i++) {
		tuner_group_t group = { settings, partitions, members, 0,
					probe_cost };

		if (is_current(&settings->partitions[i], &partitions[i],
			       probe_cost))
			continue;
		for (int j = 0; j < count; j++)
			if (find_root(parent, j) == find_root(parent, i))
				members[group.count++] = j;
		tune_group(&group);
	}
	free(parent);
	return true;
}

tuner_status_t tuner_retune(const settings_t *settings,
			    tuned_partition_t *partitions, double now,
			    double probe_cost, double *cluster_phi)
{
	int count = settings->partition_count, stale = 0;
	tuner_status_t status = TUNER_COLD;

	if (!isfinite(probe_cost) || probe_cost < 0)
		probe_cost = 0;
	observe(settings, partitions, now);
	*cluster_phi = mean_phi(settings, partitions);
	while (stale < count && is_current(&settings->partitions[stale],
					   &partitions[stale], probe_cost))
		stale++;
	if (stale < count &&
	    !tune_stale(settings, partitions, stale, probe_cost))
		return TUNER_FAILED;
	for (int i = 0; i < count; i++)
		if (partitions[i].status > status)
			status = partitions[i].status;
	return status;
}
