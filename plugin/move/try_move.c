#include "plugin/move/try_move.h"

#include "model/recall.h"
#include "plugin/move/access_and_limits.h"
#include "plugin/move/later_nodes.h"
#include "plugin/move/node_search.h"
#include "plugin/move/record_audit.h"
#include "plugin/move/second_queue.h"
#include "plugin/move/start_guest.h"
#include "plugin/move/victims.h"
#include "plugin/plan/suited_nodes.h"
#include "plugin/scan/eligibility.h"
#include "plugin/scan/guest_home.h"

enum {
	REGISTERING_SECONDS = 10
};

static bool find_quote(attempt_t *attempt)
{
	const quote_t *quote = quote_for(attempt->quotes, attempt->layout,
					 attempt->job, attempt->home);

	if (!quote)
		return attempt_refuse_limit(attempt, REASON_HOME_LIMIT,
					    FAIL_BAD_CONSTRAINTS);
	attempt->quote = *quote;
	attempt->quote.most_tres = NULL;
	return true;
}

/* What the checks found that a move needs. */
typedef struct {
	allocation_t allocation; /* for a start */
	bitstr_t *nodes;	 /* for a second queue */
} findings_t;

static bool check(attempt_t *attempt, try_depth_t depth, findings_t *found)
{
	if (!is_admitted_at_home(attempt) || !find_quote(attempt) ||
	    !is_admitted_as_guest(attempt))
		return false;
	if (depth == TRY_LASTING)
		return later_nodes_exist(attempt);
	victims_find(attempt);
	if (attempt->way == WAY_START)
		return node_search(attempt, &found->allocation);
	found->nodes = later_nodes_find(attempt);
	return found->nodes;
}

static bool check_and_move(attempt_t *attempt, try_depth_t depth)
{
	job_record_t *job = attempt->job;
	time_t last_update = last_job_update;
	char *before = audit_describe(job);
	findings_t found = { 0 };
	saved_job_t saved;
	bool passed, moves;

	attempt->verdict = (verdict_t){ .reason = REASON_NONE };
	record_save(&saved, job);
	record_narrow(&saved, job, attempt->home->record);
	passed = check(attempt, depth, &found);
	moves = passed && depth == TRY_FOR_REAL;
	if (moves && attempt->way == WAY_START) {
		passed =
			start_guest(attempt, &found.allocation, &saved, before);
	} else {
		record_restore(job, &saved);
		audit_compare(before, job, AUDIT_UNCHANGED);
	}
	if (moves && attempt->way != WAY_START)
		second_queue_join(attempt, found.nodes);
	/* Or backfill would take this for news, and start over. */
	if (!passed || !moves)
		last_job_update = last_update;
	xfree(before);
	FREE_NULL_BITMAP(attempt->preemptible);
	FREE_NULL_LIST(attempt->victims);
	FREE_NULL_BITMAP(found.nodes);
	allocation_free(&found.allocation);
	return passed;
}

static void plan_for_guest(attempt_t *attempt, const move_t *move)
{
	int allow = cluster_settings(attempt->cluster, attempt->to)->allow &
		    ~recall_withheld(move->job);
	standpoint_t guest = {
		.preempts = allow & ALLOW_PREEMPT,
		.is_recallable =
			(allow & ALLOW_PREEMPTIBLE) &&
			yields_at_once(attempt->job, attempt->receiver),
		.makes_room = attempt->way == WAY_PREEMPT,
	};

	if (guest.preempts || guest.is_recallable)
		guest.rank = rank_in(attempt->job, attempt->receiver);
	attempt->is_recallable = guest.is_recallable;
	plan_take_standpoint(attempt->plan, guest);
	plan_partition(attempt->plan, attempt->to);
}

/* Which of several refusals says most: one that an option would lift. */
static int weight_of(reason_t refusal)
{
	return refusal == REASON_GUEST_PARTITION ? 0
	       : refusal == REASON_ACCESS	 ? 1
	       : rule_allowance_for(refusal)	 ? 3
						 : 2;
}

/* The first that has nothing lasting against the job has the last word. */
static bool try_doors(attempt_t *attempt, const move_t *move, try_depth_t depth)
{
	const partition_settings_t *lender =
		cluster_settings(attempt->cluster, attempt->to);
	verdict_t weightiest = { .reason = REASON_GUEST_PARTITION };

	for (int i = 0; i < lender->door_count; i++) {
		const partition_t *door =
			&attempt->layout->partitions[lender->doors[i]];

		if (lender->via &&
		    (!(door->record->state_up & PARTITION_SCHED) ||
		     !bit_overlap_any(door->bitmap, attempt->owner->bitmap)))
			continue;
		attempt->receiver = door;
		if (job_names(attempt->job, door->record)) {
			attempt_refuse(attempt, REASON_MULTI_PARTITION, NULL);
		} else {
			plan_for_guest(attempt, move);
			if (check_and_move(attempt, depth))
				return true;
		}
		if (!reason_is_lasting(attempt->verdict.reason))
			return false;
		if (weight_of(attempt->verdict.reason) >
		    weight_of(weightiest.reason))
			weightiest = attempt->verdict;
	}
	attempt->verdict = weightiest;
	return false;
}

static bool is_as_scanned(const attempt_t *attempt, const cached_job_t *entry)
{
	const job_record_t *job = attempt->job;

	return job && job_names(job, attempt->home->record) &&
	       !eligibility_to_run(job, time(NULL)) &&
	       !eligibility_to_move(job, cluster_settings(attempt->cluster,
							  attempt->from)) &&
	       job_shape_key(job) == entry->shape &&
	       !guest_text(job, QUEUED_VARIABLE) &&
	       attempt->home->record->state_up == PARTITION_UP;
}

static bool starts_at_home(const attempt_t *attempt, const cached_job_t *entry,
			   uint32_t tasks)
{
	const part_record_t *named;

	if (!attempt->job->part_ptr_list &&
	    entry->demand.node_cpus >
		    attempt->cluster->census[attempt->from].node_cpus)
		return false;
	plan_take_standpoint(attempt->plan, (standpoint_t){ 0 });
	plan_partition(attempt->plan, attempt->from);
	list_each (named, attempt->job->part_ptr_list)
		plan_partition(attempt->plan,
			       layout_index_of(attempt->layout, named, -1));
	return entry->plan.fitting_tasks >= tasks;
}

/* Until they do, the select plugin cannot hand out their GRES, and logs that.
 */
static bool has_nodes_yet_to_register(const partition_t *partition)
{
	if (time(NULL) > slurmctld_config.boot_time + REGISTERING_SECONDS)
		return false;
	array_each (n, partition->nodes) {
		const node_record_t *node = node_record_table_ptr[*n];

		if (node && node->gres_list && !node->slurmd_start_time &&
		    !IS_NODE_POWERED_DOWN(node) && !IS_NODE_DOWN(node))
			return true;
	}
	return false;
}

static reason_t objection_before_doors(attempt_t *attempt, const move_t *move,
				       try_depth_t depth)
{
	cached_job_t *entry = cluster_job(attempt->cluster, move->job->id);
	job_record_t *job = attempt->job;

	if (!is_as_scanned(attempt, entry)) {
		job_cache_doubt(entry);
		return REASON_CHANGED;
	}
	if (job->gres_list_req && has_nodes_yet_to_register(attempt->home))
		return REASON_CHANGED;
	if (job->part_ptr_list && (attempt->way != WAY_START ||
				   job_names(job, attempt->owner->record)))
		return REASON_MULTI_PARTITION;
	if (depth != TRY_LASTING &&
	    attempt->owner->record->state_up != PARTITION_UP)
		return REASON_RECEIVER_DOWN;
	if (depth != TRY_LASTING &&
	    starts_at_home(attempt, entry, move->job->tasks))
		return REASON_STARTS_AT_HOME;
	/* What this changes is what Slurm's next look at the job would. */
	if (is_falsely_invalid(job))
		job->state_reason = WAIT_NO_REASON;
	return job_independent(job) && IS_JOB_PENDING(job)
		       ? REASON_NONE
		       : REASON_NOT_RUNNABLE;
}

static job_record_t *record_of(const cluster_t *cluster, const move_t *move)
{
	return find_job_record(cluster_job(cluster, move->job->id)->job_id);
}

bool try_move(lock_slice_t *slice, quotes_t *quotes, const move_t *move,
	      try_depth_t depth, attempt_t *attempt)
{
	const cluster_t *cluster = slice->cluster;
	reason_t objection;

	*attempt = (attempt_t){
		.cluster = cluster,
		.layout = &cluster->layout,
		.home = &cluster->layout.partitions[move->from],
		.owner = &cluster->layout.partitions[move->to],
		.from = move->from,
		.to = move->to,
		.way = move->way,
		.allow = cluster_settings(cluster, move->to)->allow &
			 ~move->withheld,
		.horizon = recall_horizon(move->job),
		.plan = lock_slice_enter(slice),
		.quotes = quotes,
	};
	if (!attempt->plan)
		return attempt_refuse(attempt, REASON_CHANGED, NULL);
	attempt->job = record_of(cluster, move);
	objection = objection_before_doors(attempt, move, depth);
	if (objection)
		return attempt_refuse(attempt, objection, NULL);
	return try_doors(attempt, move, depth);
}

time_t try_start_at_home(lock_slice_t *slice, const move_t *move)
{
	const layout_t *layout = &slice->cluster->layout;
	const partition_t *home = &layout->partitions[move->from];
	job_record_t *job = lock_slice_enter(slice)
				    ? record_of(slice->cluster, move)
				    : NULL;
	bitstr_t *nodes;
	time_t start;

	if (!job || !IS_JOB_PENDING(job) || job->part_ptr != home->record ||
	    !(nodes = nodes_suited(job, home, FEATURES_ACTIVE)))
		return NEVER;
	bit_and(nodes, avail_node_bitmap);
	start = allocation_start(layout, job, nodes, NULL, false);
	FREE_NULL_BITMAP(nodes);
	return later(start, job->start_time);
}
