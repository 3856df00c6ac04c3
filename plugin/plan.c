#include "plugin/plan.h"

#include "plugin/claims.h"
#include "plugin/backfill_tries.h"
#include "plugin/marker.h"
#include "plugin/standing.h"

enum {
	MAX_LATE_JOBS = 1024,
	/* How long we believe that Slurm is about to start a job, at most. */
	PATIENCE_SECONDS = 120
};

typedef struct {
	waiters_t waiters;
	bool planned;
	tries_t *tries; /* NULL until needed */
	size_t holds;	/* in the layout, when those were made */
} partition_plan_t;

struct plan {
	balancer_t *balancer;
	claims_t *claims;
	partition_plan_t *partitions;
	job_ends_t ends;
	ARRAY(uint32_t) late; /* ids of pending jobs that the scan missed */
	uint32_t next_job_id;
	time_t now;
};

plan_t *plan_create(balancer_t *balancer)
{
	plan_t *plan = xmalloc(sizeof(*plan));

	plan->balancer = balancer;
	plan->claims = claims_create(&balancer->layout);
	plan->partitions = xcalloc(balancer->layout.partition_count + 1,
				   sizeof(*plan->partitions));
	plan->next_job_id = balancer->next_job_id;
	/* While the locks are not yet held. */
	if (balancer->layout.merges_ends)
		job_ends_update(&plan->ends, &balancer->layout);
	return plan;
}

void plan_free(plan_t *plan)
{
	if (!plan)
		return;
	for (int i = 0; i < plan->balancer->layout.partition_count; i++) {
		xfree(plan->partitions[i].waiters.items);
		tries_free(plan->partitions[i].tries);
	}
	xfree(plan->ends.items);
	claims_free(plan->claims);
	xfree(plan->partitions);
	xfree(plan->late.items);
	xfree(plan);
}

/* Returns whether the job now runs. Our own guests are booked as they start. */
static bool book_if_started(plan_t *plan, const job_record_t *job)
{
	size_t length;
	int first_node = 0;

	if (!IS_JOB_RUNNING(job))
		return false;
	if (!marker_home(job, &length))
		layout_add_job(&plan->balancer->layout, job, false,
			       &first_node);
	return true;
}

bool plan_begin(plan_t *plan)
{
	uint32_t next = get_next_job_id(true);
	size_t kept = 0;

	plan->now = time(NULL);
	claims_reset(plan->claims, plan->now);
	for (int i = 0; i < plan->balancer->layout.partition_count; i++) {
		plan->partitions[i].planned = false;
		tries_free(plan->partitions[i].tries);
		plan->partitions[i].tries = NULL;
	}
	/* Ids that have wrapped around give a huge difference too. */
	if (next - plan->next_job_id + (uint64_t) plan->late.count >
	    MAX_LATE_JOBS) {
		plan->balancer->next_job_id = 0;
		return false;
	}
	while (plan->next_job_id != next)
		*array_push(plan->late) = plan->next_job_id++;
	array_each (id, plan->late) {
		const job_record_t *job = find_job_record(*id);

		if (job && !book_if_started(plan, job) && IS_JOB_PENDING(job))
			plan->late.items[kept++] = *id;
	}
	plan->late.count = kept;
	return true;
}

static bool waits_in(const job_record_t *job, const part_record_t *partition)
{
	part_record_t *named;

	if (!IS_JOB_PENDING(job) || !job->details)
		return false;
	list_each (named, job->part_ptr_list)
		if (named == partition)
			return true;
	return job->part_ptr == partition;
}

static void add_waiter(plan_t *plan, int partition, job_record_t *job,
		       entry_t *entry, uint32_t tasks)
{
	if (!waits_in(job, plan->balancer->layout.partitions[partition].record))
		return;
	if (standing_blocked(job, plan->now))
		tasks = 0;
	tasks = MIN(tasks,
		    is_array_remainder(job) ? job->array_recs->task_cnt : 1);
	*array_push(plan->partitions[partition].waiters) =
		(waiter_t){ .job = job,
			    .entry = entry,
			    .tasks = tasks,
			    .start = plan->now,
			    .estimate = NEVER };
}

static void add_known_waiter(plan_t *plan, int partition, uint32_t index,
			     uint32_t tasks)
{
	entry_t *entry = balancer_entry(plan->balancer, index);
	job_record_t *job =
		entry->on_nodes ? NULL : find_job_record(entry->job_id);

	if (!job)
		return;
	entry->on_nodes = book_if_started(plan, job);
	add_waiter(plan, partition, job, entry, tasks);
}

static void gather_waiters(plan_t *plan, int partition)
{
	const census_t *census = &plan->balancer->census[partition];

	plan->partitions[partition].waiters.count = 0;
	for (size_t i = 0; i < census->queue.count; i++) {
		const waiting_job_t *waiting = &census->queue.items[i];

		if (i < PLAN_DEPTH ||
		    balancer_entry(plan->balancer, waiting->id)->planned)
			add_known_waiter(plan, partition, waiting->id,
					 waiting->tasks);
	}
	array_each (index, census->others)
		add_known_waiter(plan, partition, *index, 0);
	array_each (id, plan->late) {
		job_record_t *job = find_job_record(*id);

		if (job)
			add_waiter(plan, partition, job, NULL,
				   standing_throttle(job));
	}
}

/*
 * Our count is hopeful. Once a whole backfill cycle has passed over a job that
 * seemed to fit, Slurm knows better.
 */
static bool is_passed_over(const plan_t *plan, int partition,
			   const waiter_t *waiter)
{
	const balancer_t *balancer = plan->balancer;
	time_t since = MAX(balancer->census[partition].supply_changed,
			   eligible_since(waiter->job));

	if (!waiter->entry)
		return false;
	if (waiter->entry->fits_since)
		since = MIN(since, waiter->entry->fits_since);
	return balancer->backfill_done > since ||
	       plan->now > since + PATIENCE_SECONDS;
}

/* Returns how many of its tasks Slurm is about to start. */
static uint32_t book_now(plan_t *plan, int partition, const waiter_t *waiter,
			 const request_t *request)
{
	bool believed = !is_passed_over(plan, partition, waiter);
	uint32_t fitting = claims_book_now(plan->claims, waiter->job, request,
					   believed ? waiter->tasks : 0);
	entry_t *entry = waiter->entry;

	if (entry && !fitting)
		entry->fits_since = 0;
	else if (entry && !entry->fits_since)
		entry->fits_since = plan->now;
	return believed ? fitting : 0;
}

static bool is_fresh(const plan_t *plan, const waiter_t *waiter)
{
	return !waiter->entry ||
	       eligible_since(waiter->job) >= plan->balancer->backfill_done ||
	       slurmctld_diag_stats.bf_active;
}

/* Returns whether the job is left waiting. */
static bool plan_waiter(plan_t *plan, int partition, waiter_t *waiter,
			bool is_first)
{
	const layout_t *layout = &plan->balancer->layout;
	job_record_t *job = waiter->job;
	request_t request =
		request_of_waiter(layout, job, &layout->partitions[partition]);
	uint32_t fitting =
		waiter->tasks ? book_now(plan, partition, waiter, &request) : 0;
	uint32_t left = waiter->tasks - fitting;
	bool is_exact = is_first && waiter->tasks == 1;
	time_t start = NEVER;

	if (waiter->entry)
		waiter->entry->fitting_tasks = fitting;
	waiter->is_planned = job->sched_nodes && job->start_time;
	if (job->preempt_in_progress) {
		start = claims_take_wanted(plan->claims, job, &request,
					   plan->now);
	} else if (left > 1 ||
		   (left && !waiter->is_planned &&
		    (is_first || is_fresh(plan, waiter) || job->start_time))) {
		start = claims_estimate(plan->claims, job, &request, &is_exact);
		waiter->estimate = start;
		waiter->is_vague = !is_exact;
	}
	/* Only now, since the plan that an array shows may be its last task's.
	 */
	if (waiter->is_planned)
		start = earlier(start, claims_follow_backfill(plan->claims, job,
							      &request));
	if (!fitting && start != NEVER)
		waiter->start = start;
	return left;
}

static void plan_one(plan_t *plan, int partition)
{
	const partition_t *record =
		&plan->balancer->layout.partitions[partition];
	partition_plan_t *own = &plan->partitions[partition];
	bool is_first = true;

	own->planned = true;
	own->waiters.count = 0;
	if (!(record->record->state_up & PARTITION_SCHED) ||
	    !claims_open(plan->claims, record))
		return;
	gather_waiters(plan, partition);
	array_each (waiter, own->waiters)
		is_first &= !plan_waiter(plan, partition, waiter, is_first);
}

void plan_partition(plan_t *plan, int partition)
{
	array_each (other,
		    plan->balancer->layout.partitions[partition].overlaps)
		if (!plan->partitions[*other].planned)
			plan_one(plan, *other);
}

const waiters_t *plan_waiters(const plan_t *plan, int partition)
{
	return &plan->partitions[partition].waiters;
}

static tries_t *make_tries(plan_t *plan, int partition)
{
	const layout_t *layout = &plan->balancer->layout;
	tries_t *tries = tries_create(layout, &plan->ends);

	job_ends_update(&plan->ends, layout);
	array_each (other, layout->partitions[partition].overlaps)
		array_each (waiter, plan->partitions[*other].waiters)
			tries_add(tries, waiter, &layout->partitions[*other]);
	return tries;
}

bitstr_t *plan_harmless_nodes(plan_t *plan, int partition, time_t limit)
{
	const layout_t *layout = &plan->balancer->layout;
	bitstr_t *nodes = bit_copy(layout->partitions[partition].bitmap);
	partition_plan_t *own = &plan->partitions[partition];

	if (!layout->merges_ends)
		return nodes;
	if (!own->tries || own->holds != layout->holds.count) {
		tries_free(own->tries);
		own->tries = make_tries(plan, partition);
		own->holds = layout->holds.count;
	}
	tries_keep_harmless(own->tries, limit, nodes);
	return nodes;
}

time_t plan_node_needed(const plan_t *plan, int node)
{
	return claims_needed(plan->claims, node);
}
