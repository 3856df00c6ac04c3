#include "plugin/plan/plan.h"

#include "plugin/plan/backfill_windows.h"
#include "plugin/scan/eligibility.h"
#include "plugin/scan/second_place.h"

enum {
	MAX_LATE_JOBS = 1024
};

typedef struct {
	waiters_t waiters;
	bool planned;
	backfill_windows_t *windows; /* NULL until needed */
	size_t node_jobs;	     /* in the layout, when those were made */
} partition_plan_t;

/* A job that has been found to wait in the partition at hand. */
typedef struct {
	const job_record_t *job;
	cached_job_t *entry; /* NULL if it came after the scan */
	uint32_t tasks;
} found_t;

struct plan {
	cluster_t *cluster;
	slurm_host_t host;
	timeline_t *timeline;
	standpoint_t standpoint;
	partition_plan_t *partitions;
	job_ends_t ends;
	ARRAY(found_t) found;
	ARRAY(uint32_t) late; /* ids of pending jobs that the scan missed */
	uint32_t next_job_id;
};

plan_t *plan_create(cluster_t *cluster)
{
	const layout_t *layout = &cluster->layout;
	plan_t *plan = xmalloc(sizeof(*plan));

	*plan = (plan_t){
		.cluster = cluster,
		.host.layout = layout,
		.timeline = timeline_create(&layout->table,
					    slurm_host_answers(&plan->host)),
		.partitions = xcalloc(layout->partition_count + 1,
				      sizeof(partition_plan_t)),
		.next_job_id = cluster->next_job_id,
	};
	/* While the locks are not yet held. */
	if (layout->merges_ends)
		job_ends_update(&plan->ends, layout);
	return plan;
}

void plan_free(plan_t *plan)
{
	if (!plan)
		return;
	for (int i = 0; i < plan->cluster->layout.partition_count; i++) {
		xfree(plan->partitions[i].waiters.items);
		backfill_windows_free(plan->partitions[i].windows);
	}
	timeline_free(plan->timeline);
	xfree(plan->partitions);
	xfree(plan->ends.items);
	xfree(plan->found.items);
	xfree(plan->late.items);
	xfree(plan);
}

/* Returns false if they are too many. */
static bool find_late_jobs(plan_t *plan)
{
	uint32_t next = get_next_job_id(true);
	size_t kept = 0;

	/* Ids that have wrapped around give a huge difference too. */
	if (next - plan->next_job_id + (uint64_t) plan->late.count >
	    MAX_LATE_JOBS) {
		cluster_forget_job_ids(plan->cluster);
		return false;
	}
	while (plan->next_job_id != next)
		*array_push(plan->late) = plan->next_job_id++;
	array_each (id, plan->late) {
		const job_record_t *job = find_job_record(*id);

		if (job && !cluster_book_if_started(plan->cluster, job, NULL) &&
		    IS_JOB_PENDING(job))
			plan->late.items[kept++] = *id;
	}
	plan->late.count = kept;
	return true;
}

static void forget_waiters(plan_t *plan)
{
	timeline_begin(plan->timeline,
		       (timeline_moment_t){ plan->host.now,
					    plan->cluster->backfill_done,
					    slurmctld_diag_stats.bf_active });
	for (int i = 0; i < plan->cluster->layout.partition_count; i++) {
		plan->partitions[i].planned = false;
		backfill_windows_free(plan->partitions[i].windows);
		plan->partitions[i].windows = NULL;
	}
}

bool plan_begin(plan_t *plan)
{
	if (!plan->timeline)
		return false;
	plan->host.now = time(NULL);
	forget_waiters(plan);
	return find_late_jobs(plan);
}

void plan_take_standpoint(plan_t *plan, standpoint_t standpoint)
{
	standpoint_t old = plan->standpoint;

	plan->standpoint = standpoint;
	if (old.rank.tier != standpoint.rank.tier ||
	    old.rank.qos != standpoint.rank.qos ||
	    old.preempts != standpoint.preempts ||
	    old.is_recallable != standpoint.is_recallable ||
	    old.makes_room != standpoint.makes_room)
		forget_waiters(plan);
}

static bool holds_nothing(const plan_t *plan, const job_record_t *job)
{
	const standpoint_t *guest = &plan->standpoint;
	const partition_t *partition = plan->host.partition;

	if (guest->makes_room && is_queued_to_preempt(job))
		return true;
	return guest->preempts &&
	       outranks(guest->rank, rank_in(job, partition)) &&
	       fate_in(job, partition) != FATE_SPARED;
}

/* Backfill starts a heterogeneous job, and may not preempt for it. */
static bool can_recall(const plan_t *plan, const job_record_t *job)
{
	return plan->standpoint.is_recallable && !job->het_job_id &&
	       outranks(rank_in(job, plan->host.partition),
			plan->standpoint.rank);
}

static void add_found(plan_t *plan, const job_record_t *job,
		      cached_job_t *entry, uint32_t tasks)
{
	if (!IS_JOB_PENDING(job) || !job->details ||
	    !job_names(job, plan->host.partition->record) ||
	    holds_nothing(plan, job))
		return;
	if (eligibility_to_run(job, plan->host.now))
		tasks = 0;
	tasks = MIN(tasks,
		    is_array_remainder(job) ? job->array_recs->task_cnt : 1);
	*array_push(plan->found) = (found_t){ job, entry, tasks };
}

static void look_up(plan_t *plan, cached_job_t *entry, uint32_t tasks)
{
	const job_record_t *job =
		entry->on_nodes ? NULL : find_job_record(entry->job_id);

	if (job && !cluster_book_if_started(plan->cluster, job, entry))
		add_found(plan, job, entry, tasks);
}

/* Also books those that have started, so it comes before any is planned. */
static void find_waiters(plan_t *plan, const census_t *census)
{
	plan->found.count = 0;
	for (size_t i = 0; i < census->queue.count; i++) {
		const waiting_job_t *waiting = &census->queue.items[i];
		cached_job_t *entry = cluster_job(plan->cluster, waiting->id);

		if (i < PLAN_DEPTH || entry->planned)
			look_up(plan, entry, waiting->tasks);
	}
	array_each (index, census->others)
		look_up(plan, cluster_job(plan->cluster, *index), 0);
	array_each (id, plan->late) {
		const job_record_t *job = find_job_record(*id);

		if (job)
			add_found(plan, job, NULL, array_throttle(job));
	}
}

static waiter_t plan_waiter(plan_t *plan, const found_t *found)
{
	waiter_t waiter = slurm_host_waiter(&plan->host, found->job);
	cached_job_t *entry = found->entry;

	waiter.tasks = found->tasks;
	waiter.is_new = !entry;
	waiter.can_recall = can_recall(plan, found->job);
	waiter.fits_since = entry ? entry->plan.fits_since : 0;
	timeline_add(plan->timeline, &waiter);
	if (entry) {
		entry->plan.fits_since = waiter.fits_since;
		if (!found->job->part_ptr_list || waiter.fitting_tasks)
			entry->plan.fitting_tasks = waiter.fitting_tasks;
	}
	return waiter;
}

static void plan_one(plan_t *plan, int index)
{
	const partition_t *partition = &plan->cluster->layout.partitions[index];
	const census_t *census = &plan->cluster->census[index];
	partition_plan_t *own = &plan->partitions[index];
	timeline_partition_t nodes = { partition->nodes.items,
				       partition->nodes.count,
				       census->supply_changed,
				       slurm_host_is_plain(partition->record) };

	own->planned = true;
	own->waiters.count = 0;
	plan->host.partition = partition;
	if (!(partition->record->state_up & PARTITION_SCHED) ||
	    !timeline_open(plan->timeline, nodes))
		return;
	find_waiters(plan, census);
	array_each (found, plan->found)
		*array_push(own->waiters) = plan_waiter(plan, found);
}

void plan_partition(plan_t *plan, int partition)
{
	array_each (other, plan->cluster->layout.partitions[partition].overlaps)
		if (!plan->partitions[*other].planned)
			plan_one(plan, *other);
}

const waiters_t *plan_waiters(const plan_t *plan, int partition)
{
	return &plan->partitions[partition].waiters;
}

static backfill_windows_t *make_windows(plan_t *plan, int partition)
{
	const layout_t *layout = &plan->cluster->layout;
	backfill_windows_t *windows =
		backfill_windows_create(layout, &plan->ends);

	job_ends_update(&plan->ends, layout);
	array_each (other, layout->partitions[partition].overlaps)
		array_each (waiter, plan->partitions[*other].waiters)
			if (!waiter->can_recall)
				backfill_windows_add(
					windows, waiter,
					&layout->partitions[*other]);
	return windows;
}

bitstr_t *plan_harmless_nodes(plan_t *plan, int partition, time_t limit)
{
	const layout_t *layout = &plan->cluster->layout;
	bitstr_t *nodes = bit_copy(layout->partitions[partition].bitmap);
	partition_plan_t *own = &plan->partitions[partition];

	if (!layout->merges_ends)
		return nodes;
	if (!own->windows || own->node_jobs != layout->table.jobs.count) {
		backfill_windows_free(own->windows);
		own->windows = make_windows(plan, partition);
		own->node_jobs = layout->table.jobs.count;
	}
	backfill_windows_keep_harmless(own->windows, limit, nodes);
	return nodes;
}

time_t plan_node_needed(const plan_t *plan, int node)
{
	return timeline_needed(plan->timeline, node);
}

time_t plan_node_wanted(const plan_t *plan, int node)
{
	return timeline_wanted(plan->timeline, node);
}
