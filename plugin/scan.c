#include "plugin/scan.h"

#include "plugin/intake.h"
#include "plugin/queue.h"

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

static void follow_backfill(balancer_t *balancer)
{
	time_t latest = slurmctld_diag_stats.bf_when_last_cycle;

	if (latest > balancer->backfill_begun) {
		balancer->backfill_done = balancer->backfill_begun;
		balancer->backfill_begun = latest;
	}
	if (!slurmctld_diag_stats.bf_active)
		balancer->backfill_done = balancer->backfill_begun;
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

static void reset_partition(balancer_t *balancer, int index)
{
	const part_record_t *record = balancer->layout.partitions[index].record;
	partition_view_t *view = &balancer->views[index];
	census_t *census = &balancer->census[index];

	*view = (partition_view_t){ .up = record->state_up == PARTITION_UP,
				    .price =
					    price_of(&balancer->layout, record),
				    .donor = view->donor };
	census->queue.count = census->others.count = 0;
	census->shared_count = census->waiting = census->guests_in =
		census->guests_out = 0;
	census->demand_print = 0;
	census->max_time = record->max_time == INFINITE
				   ? INFINITY
				   : 60.0 * record->max_time;
}

static void read_cluster(balancer_t *balancer)
{
	balancer->now = time(NULL);
	follow_backfill(balancer);
	layout_read_nodes(&balancer->layout);
	for (int i = 0; i < balancer->layout.partition_count; i++)
		reset_partition(balancer, i);
	intake_jobs(balancer);
}

/* By node, so that what overlapping partitions share is counted rightly. */
static void sum_nodes(balancer_t *balancer, int index)
{
	partition_view_t *view = &balancer->views[index];
	census_t *census = &balancer->census[index];
	uint64_t print = view->up;

	census->node_cpus = 0;

	array_each (n, balancer->layout.partitions[index].nodes) {
		const node_t *node = &balancer->layout.nodes[*n];

		print += node->print;
		if (!node->usable)
			continue;
		census->node_cpus =
			MAX(census->node_cpus, node_free(node).cpus);
		view->capacity = resources_add(view->capacity, node->size);
		view->allocated = resources_add(
			view->allocated, resources_min(node->used, node->size));
	}
	if (print != census->supply_print) {
		census->supply_changed = balancer->now;
		census->hole_seen = 0;
	}
	census->supply_print = print;
	view->last_submitted = census->last_submitted;
	view->last_ended = census->last_ended ? census->last_ended
					      : balancer->watched_since;
}

static void add_bookings(balancer_t *balancer)
{
	size_t kept = 0;

	array_each (booking, balancer->bookings) {
		if (booking->until <= balancer->now ||
		    balancer->settings->mode != MODE_OBSERVE)
			continue;
		for (int i = 0; i < balancer->layout.partition_count; i++) {
			partition_view_t *view = &balancer->views[i];

			if (balancer->layout.partitions[i].name_hash !=
			    booking->receiver)
				continue;
			view->allocated =
				resources_add(view->allocated, booking->need);
			view->lent = resources_add(view->lent, booking->need);
		}
		balancer->bookings.items[kept++] = *booking;
	}
	balancer->bookings.count = kept;
}

static scan_status_t attach(balancer_t *balancer, unsigned configuration)
{
	if (xstrcmp(balancer->state_folder, slurm_conf.state_save_location)) {
		xfree(balancer->state_folder);
		balancer->state_folder =
			xstrdup(slurm_conf.state_save_location);
	}
	if (!records_are_as_built())
		return SCAN_FOREIGN_RECORDS;
	if ((configuration != balancer->configuration ||
	     !layout_attach(&balancer->layout)) &&
	    !balancer_configure(balancer, configuration))
		return SCAN_NO_MEMORY;
	return SCAN_DONE;
}

scan_status_t scan_cluster(balancer_t *balancer,
			   const _Atomic unsigned *configuration,
			   scan_depth_t depth)
{
	scan_status_t status;

	counted_lock(&balancer->counters, HOLD_READ);
	status = attach(balancer, *configuration);
	if (status == SCAN_DONE && depth == SCAN_JOBS)
		read_cluster(balancer);
	counted_unlock(&balancer->counters, HOLD_READ);
	if (status != SCAN_DONE || depth != SCAN_JOBS)
		return status;
	for (int i = 0; i < balancer->layout.partition_count; i++) {
		sum_nodes(balancer, i);
		queue_sort(balancer, i);
	}
	add_bookings(balancer);
	balancer_set_knobs(balancer);
	return SCAN_DONE;
}
