#include "plugin/move/prefilter.h"

enum {
	SHALLOW_JOBS = 512,
	/* A hole can also grow without a change on its nodes. */
	HOLE_SECONDS = 30
};

void prefilter_free(prefilter_t *prefilter)
{
	xfree(prefilter->holes);
}

void prefilter_follow_partitions(prefilter_t *prefilter,
				 const cluster_t *cluster)
{
	xfree(prefilter->holes);
	prefilter->holes =
		xcalloc(cluster->layout.partition_count + 1, sizeof(hole_t));
}

/* Never 0, which is that of a job that has had no turn. */
static uint16_t this_sweep(const prefilter_t *prefilter)
{
	return prefilter->sweeps + 1;
}

static bool knows_hole(const prefilter_t *prefilter, const cluster_t *cluster,
		       int receiver)
{
	const hole_t *hole = &prefilter->holes[receiver];

	return hole->supply_changes ==
		       cluster->census[receiver].supply_changes &&
	       cluster->now - hole->seen <= HOLE_SECONDS;
}

static bool has_chance_in(const prefilter_t *prefilter,
			  const cluster_t *cluster, const cached_job_t *entry,
			  int receiver)
{
	const brief_t *demand = &entry->demand;
	const census_t *census = &cluster->census[receiver];
	time_t end = prefilter->holes[receiver].end;

	if (demand->node_cpus > census->node_cpus ||
	    (demand->limit > census->max_time && !demand->ignores_max_time))
		return false;
	return !knows_hole(prefilter, cluster, receiver) || end == NEVER ||
	       demand->limit <= end - cluster->now;
}

static time_t find_hole_end(lock_slice_t *slice, int receiver)
{
	const layout_t *layout = &slice->cluster->layout;
	/* Where there is preemption, each guest may find another hole. */
	bool is_plain = !(cluster_settings(slice->cluster, receiver)->allow &
			  (ALLOW_PREEMPT | ALLOW_PREEMPTIBLE));
	plan_t *plan = is_plain ? lock_slice_enter(slice) : NULL;
	time_t end = 0;

	if (!plan)
		return NEVER;
	plan_take_standpoint(plan, (standpoint_t){ 0 });
	plan_partition(plan, receiver);
	array_each (n, layout->partitions[receiver].nodes) {
		const node_t *node = &layout->table.nodes[*n];

		if (node->usable && node_free(node).cpus > 0)
			end = later(end, plan_node_needed(plan, *n));
	}
	return end;
}

/* Holes are measured only here, since taking the locks can wait for seconds. */
bool prefilter_admits(prefilter_t *prefilter, lock_slice_t *slice,
		      const cached_job_t *entry, int receiver)
{
	const cluster_t *cluster = slice->cluster;

	if (!prefilter->is_deep)
		return true;
	if (!knows_hole(prefilter, cluster, receiver) &&
	    has_chance_in(prefilter, cluster, entry, receiver))
		prefilter->holes[receiver] =
			(hole_t){ find_hole_end(slice, receiver), cluster->now,
				  cluster->census[receiver].supply_changes };
	return has_chance_in(prefilter, cluster, entry, receiver);
}

static void filter_queue(const prefilter_t *prefilter, cluster_t *cluster,
			 int donor, int *open)
{
	const partition_settings_t *home = cluster_settings(cluster, donor);
	int open_count = 0;

	for (int i = 0; i < home->give_count; i++)
		if (cluster->views[home->give[i]].up &&
		    cluster->census[home->give[i]].node_cpus > 0)
			open[open_count++] = home->give[i];
	if (!open_count)
		return;
	array_each (waiting, cluster->census[donor].queue) {
		const cached_job_t *entry = cluster_job(cluster, waiting->id);
		bool has_chance = !prefilter->is_deep;

		if (waiting->pinned)
			continue;
		for (int i = 0; i < open_count && !has_chance; i++)
			has_chance = has_chance_in(prefilter, cluster, entry,
						   open[i]);
		waiting->skipped = !has_chance || entry->prefilter.sweep ==
							  this_sweep(prefilter);
	}
}

void prefilter_queues(prefilter_t *prefilter, cluster_t *cluster)
{
	int count = cluster->layout.partition_count;
	int *open = xcalloc(count + 1, sizeof(*open));
	size_t jobs = 0;

	for (int i = 0; i < count; i++)
		jobs += cluster->views[i].queue_length;
	prefilter->is_deep = jobs > SHALLOW_JOBS;
	for (int donor = 0; donor < count; donor++)
		filter_queue(prefilter, cluster, donor, open);
	xfree(open);
}

void prefilter_note_turn(const prefilter_t *prefilter, cached_job_t *entry,
			 bool moved)
{
	entry->prefilter.sweep = moved ? 0 : this_sweep(prefilter);
}

void prefilter_end_sweep(prefilter_t *prefilter, const cluster_t *cluster)
{
	prefilter->sweeps = this_sweep(prefilter) % UINT16_MAX;
	for (int i = 0; i < cluster->layout.partition_count; i++)
		if (cluster_settings(cluster, i)->offer == OFFER_ARRIVAL)
			array_each (waiting, cluster->census[i].queue)
				cluster_job(cluster, waiting->id)
					->prefilter.offered = true;
}
