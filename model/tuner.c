#include "model/tuner.h"

#include <stdlib.h>

#include "model/tuner_search.h"

/*
 * In a large group some load has always just changed, and a solve costs more
 * than the square of its size. So it waits a period for each so many members.
 */
#define MEMBERS_A_PERIOD 16

static const int gravity[] = {
	[TUNER_COLD] = 0,
	[TUNER_TUNED] = 1,
	[TUNER_SATURATED] = 2,
	[TUNER_FAILED] = 3,
};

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

static double next_look_at_load(const tuner_group_t *group, double now)
{
	if (group->count <= MEMBERS_A_PERIOD)
		return 0;
	return now +
	       group->settings->tune_period * group->count / MEMBERS_A_PERIOD;
}

static void tune_group(const tuner_group_t *group, double now)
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
		tuned_partition_set_basis(
			partition, &group->settings->partitions[i],
			group->probe_cost, next_look_at_load(group, now));
	}
}

/* Tunes each group that has a stale partition, from first on. */
static bool tune_stale(const settings_t *settings,
		       tuned_partition_t *partitions, int first,
		       double probe_cost, double now)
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

		if (tuned_partition_is_current(&partitions[i],
					       &settings->partitions[i],
					       probe_cost, now))
			continue;
		for (int j = 0; j < count; j++)
			if (find_root(parent, j) == find_root(parent, i))
				members[group.count++] = j;
		tune_group(&group, now);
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
	while (stale < count &&
	       tuned_partition_is_current(&partitions[stale],
					  &settings->partitions[stale],
					  probe_cost, now))
		stale++;
	if (stale < count &&
	    !tune_stale(settings, partitions, stale, probe_cost, now))
		return TUNER_FAILED;
	for (int i = 0; i < count; i++)
		if (gravity[partitions[i].status] > gravity[status])
			status = partitions[i].status;
	return status;
}
