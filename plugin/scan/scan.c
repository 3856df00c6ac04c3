#include "plugin/scan/scan.h"

#include "plugin/scan/preemption_order.h"
#include "plugin/scan/queue_order.h"
#include "plugin/scan/read_jobs.h"

static bool is_sized(const void *record, size_t size, const char *kind)
{
	if (!record || xsize((void *) record) == size)
		return true;
	complain("built for %s records of %zu bytes, but slurmctld's have %zu; "
		 "nothing moves until the plugin is rebuilt from this Slurm's "
		 "source",
		 kind, size, xsize((void *) record));
	return false;
}

/* A release number does not pin the layout: patches and options change it. */
static bool records_are_as_built(void)
{
	const job_record_t *job = list_peek(job_list);
	const node_record_t *node = NULL;

	for (int n = 0; !node && n < node_record_count; n++)
		node = node_record_table_ptr[n];
	return is_sized(list_peek(part_list), sizeof(part_record_t),
			"partition") &&
	       is_sized(node, sizeof(*node), "node") &&
	       is_sized(job, sizeof(*job), "job") &&
	       (!job ||
		is_sized(job->details, sizeof(*job->details), "job details"));
}

static void follow_backfill(cluster_t *cluster)
{
	time_t latest = slurmctld_diag_stats.bf_when_last_cycle;

	if (latest > cluster->backfill_begun) {
		cluster->backfill_done = cluster->backfill_begun;
		cluster->backfill_begun = latest;
	}
	if (!slurmctld_diag_stats.bf_active)
		cluster->backfill_done = cluster->backfill_begun;
}

/* Only to tell the cheaper of two receivers; a bill is judged in full later. */
static resources_t price_of(const layout_t *layout, const part_record_t *record)
{
	assoc_mgr_lock_t locks = { .tres = READ_LOCK };
	const double *weights = record->billing_weights;
	resources_t price = { .cpus = 1 };
	double gpus = 0;

	if (!weights || !record->tres_cnt)
		return price;
	price.cpus = weights[TRES_ARRAY_CPU];
	price.memory = layout->schedules_memory ? weights[TRES_ARRAY_MEM] : 0;
	assoc_mgr_lock(&locks);
	for (int i = 0; i < slurmctld_tres_cnt; i++) {
		const char *name = assoc_mgr_tres_name_array[i];

		if (xstrcmp(name, "gres/gpu") &&
		    xstrncmp(name, "gres/gpu:", strlen("gres/gpu:")))
			continue;
		price.gpus += weights[i] * record->tres_cnt[i];
		gpus = fmax(gpus, record->tres_cnt[i]);
	}
	assoc_mgr_unlock(&locks);
	price.gpus /= fmax(gpus, 1);
	return price;
}

/* The most hopeful of the terms on which its guests may run. */
static void read_doors(cluster_t *cluster, int index)
{
	const partition_settings_t *lender = cluster_settings(cluster, index);
	const partition_t *partitions = cluster->layout.partitions;
	partition_view_t *view = &cluster->views[index];
	census_t *census = &cluster->census[index];

	census->max_time = lender->door_count ? 0 : INFINITY;
	for (int i = 0; i < lender->door_count; i++) {
		const partition_t *door = &partitions[lender->doors[i]];
		uint32_t minutes = door->record->max_time;

		if (!i)
			view->price = price_of(&cluster->layout, door->record);
		census->max_time =
			fmax(census->max_time,
			     minutes == INFINITE ? INFINITY : 60.0 * minutes);
		view->recalls |= (lender->allow & ALLOW_PREEMPTIBLE) &&
				 could_recall_from(&partitions[index], door);
	}
}

static void reset_partition(cluster_t *cluster, int index)
{
	const part_record_t *record = cluster->layout.partitions[index].record;
	partition_view_t *view = &cluster->views[index];
	census_t *census = &cluster->census[index];

	*view = (partition_view_t){ .up = record->state_up == PARTITION_UP,
				    .donor = view->donor };
	census->queue.count = census->others.count = 0;
	census->shared_count = census->waiting = census->guests_in =
		census->guests_out = 0;
	census->demand_fingerprint = 0;
	read_doors(cluster, index);
}

static void read_cluster(cluster_t *cluster, audience_t audience)
{
	cluster->scanned_before = cluster->now;
	cluster->now = time(NULL);
	cluster->nodes_up = bit_set_count(up_node_bitmap);
	follow_backfill(cluster);
	layout_read_nodes(&cluster->layout);
	for (int i = 0; i < cluster->layout.partition_count; i++)
		reset_partition(cluster, i);
	read_jobs(cluster, audience);
}

/* By node, so that what overlapping partitions share is counted rightly. */
static void sum_nodes(cluster_t *cluster, int index, time_t watched_since)
{
	partition_view_t *view = &cluster->views[index];
	census_t *census = &cluster->census[index];
	uint64_t fingerprint = view->up;

	census->node_cpus = 0;

	array_each (n, cluster->layout.partitions[index].nodes) {
		const node_t *node = &cluster->layout.table.nodes[*n];

		fingerprint += node->fingerprint;
		if (!node->usable)
			continue;
		census->node_cpus =
			MAX(census->node_cpus, node_free(node).cpus);
		view->capacity = resources_add(view->capacity, node->size);
		view->allocated = resources_add(
			view->allocated, resources_min(node->used, node->size));
	}
	if (view->preemptable.cpus > 0) {
		view->preemptable =
			resources_min(view->preemptable, view->allocated);
		view->allocated =
			resources_sub(view->allocated, view->preemptable);
		census->node_cpus =
			cluster->layout.partitions[index].largest.cpus;
	}
	if (fingerprint != census->supply_fingerprint) {
		census->supply_changed = cluster->now;
		census->supply_changes++;
	}
	census->supply_fingerprint = fingerprint;
	view->last_submitted = census->last_submitted;
	view->last_ended =
		census->last_ended ? census->last_ended : watched_since;
}

static scan_status_t attach(cluster_t *cluster, tuning_t *tuning)
{
	config_read_folder(&cluster->config);
	if (!records_are_as_built())
		return SCAN_FOREIGN_RECORDS;
	if (cluster_attach(cluster))
		return SCAN_DONE;
	if (!cluster_rebuild(cluster))
		return SCAN_NO_MEMORY;
	tuning_follow_partitions(tuning, cluster);
	return SCAN_DONE;
}

scan_status_t scan_cluster(cluster_t *cluster, locks_t *locks,
			   audience_t audience, scan_depth_t depth)
{
	scan_status_t status;

	locks_take(locks, READ_LOCK);
	status = attach(cluster, audience.tuning);
	if (status == SCAN_DONE && depth == SCAN_JOBS)
		read_cluster(cluster, audience);
	locks_release(locks);
	if (status != SCAN_DONE || depth != SCAN_JOBS)
		return status;
	for (int i = 0; i < cluster->layout.partition_count; i++) {
		sum_nodes(cluster, i, audience.tuning->watched_since);
		queue_sort(cluster, i);
	}
	observe_fill_receivers(audience.observe, cluster);
	tuning_apply(audience.tuning, cluster);
	return SCAN_DONE;
}
