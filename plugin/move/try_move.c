#include "plugin/move/try_move.h"

#include "plugin/move/access_and_limits.h"
#include "plugin/move/node_search.h"
#include "plugin/move/record_audit.h"
#include "plugin/move/start_guest.h"
#include "plugin/scan/eligibility.h"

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

static bool check_and_start(attempt_t *attempt, bool start)
{
	job_record_t *job = attempt->job;
	allocation_t allocation = { 0 };
	time_t last_update;
	saved_job_t saved;
	char *before;
	bool passed;

	attempt->verdict = (verdict_t){ .reason = REASON_NONE };
	/* What this changes is what Slurm's next look at the job would. */
	if (is_falsely_invalid(job))
		job->state_reason = WAIT_NO_REASON;
	if (!job_independent(job) || !IS_JOB_PENDING(job))
		return attempt_refuse(attempt, REASON_NOT_RUNNABLE, NULL);
	last_update = last_job_update;
	before = audit_describe(job);
	record_save(&saved, job);
	passed = is_admitted_at_home(attempt) && find_quote(attempt) &&
		 is_admitted_as_guest(attempt) &&
		 node_search(attempt, &allocation);
	if (passed && start) {
		passed = start_guest(attempt, &allocation, &saved, before);
	} else {
		record_restore(job, &saved);
		audit_compare(before, job, AUDIT_UNCHANGED);
	}
	/* Or backfill would take this for news, and start over. */
	if (!passed || !start)
		last_job_update = last_update;
	xfree(before);
	FREE_NULL_BITMAP(attempt->preemptible);
	allocation_free(&allocation);
	return passed;
}

static bool is_as_scanned(const attempt_t *attempt, const cached_job_t *entry)
{
	const job_record_t *job = attempt->job;

	return job && job->part_ptr == attempt->home->record &&
	       !eligibility_to_run(job, time(NULL)) &&
	       !eligibility_to_move(job, cluster_settings(attempt->cluster,
							  attempt->from)) &&
	       job_shape_key(job) == entry->shape &&
	       attempt->home->record->state_up == PARTITION_UP;
}

static bool starts_at_home(const attempt_t *attempt, const cached_job_t *entry,
			   uint32_t tasks)
{
	if (entry->demand.node_cpus <=
	    attempt->cluster->census[attempt->from].node_cpus)
		plan_partition(attempt->plan, attempt->from);
	return entry->plan.fitting_tasks >= tasks;
}

bool try_move(lock_slice_t *slice, quotes_t *quotes, const move_t *move,
	      bool start, attempt_t *attempt)
{
	const cluster_t *cluster = slice->cluster;
	cached_job_t *entry = cluster_job(cluster, move->job->id);

	*attempt = (attempt_t){
		.cluster = cluster,
		.layout = &cluster->layout,
		.home = &cluster->layout.partitions[move->from],
		.receiver = &cluster->layout.partitions[move->to],
		.from = move->from,
		.to = move->to,
		.allow = cluster_settings(cluster, move->to)->allow &
			 ~move->withheld,
		.plan = lock_slice_enter(slice),
		.quotes = quotes,
	};
	if (!attempt->plan)
		return attempt_refuse(attempt, REASON_CHANGED, NULL);
	attempt->job = find_job_record(entry->job_id);
	if (!is_as_scanned(attempt, entry)) {
		job_cache_doubt(entry);
		return attempt_refuse(attempt, REASON_CHANGED, NULL);
	}
	if (attempt->receiver->record->state_up != PARTITION_UP)
		return attempt_refuse(attempt, REASON_RECEIVER_DOWN, NULL);
	if (starts_at_home(attempt, entry, move->job->tasks))
		return attempt_refuse(attempt, REASON_STARTS_AT_HOME, NULL);
	plan_partition(attempt->plan, move->to);
	return check_and_start(attempt, start);
}
