#include "plugin/attempt.h"

#include <stdarg.h>

#include "plugin/admission.h"
#include "plugin/marker.h"
#include "plugin/placement.h"
#include "plugin/record.h"
#include "plugin/rivals.h"

bool attempt_refuse(attempt_t *attempt, reason_t reason, const char *detail,
		    ...)
{
	verdict_t *verdict = &attempt->verdict;
	va_list args;

	*verdict = (verdict_t){ .reason = reason };
	if (detail) {
		verdict->detail[0] = ' ';
		va_start(args, detail);
		vsnprintf(verdict->detail + 1, sizeof(verdict->detail) - 1,
			  detail, args);
		va_end(args);
	}
	return false;
}

static int select_among(job_record_t *job, bitstr_t *nodes)
{
	bitstr_t *available = avail_node_bitmap;
	int status;

	avail_node_bitmap = bit_copy(nodes);
	status = compat_select_nodes(job);
	/* Not necessarily the copy: Slurm may have swapped that for its own. */
	FREE_NULL_BITMAP(avail_node_bitmap);
	avail_node_bitmap = available;
	return status;
}

/* A start splits the task off, and the rest is cloned from a guest's record. */
static void restore_remainder(const job_record_t *task,
			      const saved_job_t *saved)
{
	job_record_t *rest = task->job_id == saved->job.job_id
				     ? NULL
				     : find_job_record(saved->job.job_id);

	if (!rest)
		return;
	record_restore(rest, saved);
	rest->start_time = 0;
	/* As the last task, it has just been reported with the wrong partition.
	 */
	if (rest->array_task_id != NO_VAL)
		compat_report_job(rest);
}

/* The job still counts as submitted at home, and as accruing there. */
static void move_counts(const attempt_t *attempt, const saved_job_t *saved)
{
	job_record_t *job = attempt->job;
	slurmdb_assoc_rec_t *association = job->assoc_ptr;

	job->bit_flags = (job->bit_flags & ~JOB_ACCRUE_OVER) |
			 (saved->job.bit_flags & JOB_ACCRUE_OVER);
	/* It never accrued. After a requeue Slurm would count it, and lose the
	 * count. */
	if (!job->details->accrue_time) {
		job->details->accrue_time = job->details->begin_time;
		job->bit_flags |= JOB_ACCRUE_OVER;
	}
	record_set_partition(job, attempt->home->record,
			     attempt->home_association);
	compat_count_submit(job, false);
	record_set_partition(job, attempt->receiver->record, association);
	compat_count_submit(job, true);
}

static void launch(const attempt_t *attempt, const saved_job_t *saved)
{
	job_record_t *job = attempt->job;

	/* So that a requeue forgets a limit that the user did not give. */
	job->limit_set.time =
		saved->job.time_limit == NO_VAL ? 1 : saved->job.limit_set.time;
	job->bit_flags = (job->bit_flags & ~USE_MIN_NODES) |
			 (saved->job.bit_flags & USE_MIN_NODES);
	move_counts(attempt, saved);
	marker_set(job, attempt->home->name);
	if (!attempt->at_home.whole_nodes &&
	    attempt->home->record->max_share !=
		    attempt->receiver->record->max_share)
		marker_keep_sharing(job, &saved->details);
	if (!job->batch_flag)
		srun_allocate(job);
	else if (!IS_JOB_CONFIGURING(job))
		launch_job(job);
	last_job_update = time(NULL);
	schedule_job_save();
	schedule_node_save();
}

static bool start_on(attempt_t *attempt, const placement_t *placement,
		     const saved_job_t *saved)
{
	job_record_t *job = attempt->job;
	int status;

	/* The start must not take the accrue count off the receiver's books. */
	job->bit_flags |= JOB_ACCRUE_OVER;
	/* Of a range of nodes, only the least was held against T1. */
	if (job->details->max_nodes > job->details->min_nodes)
		job->bit_flags |= USE_MIN_NODES;
	job->billable_tres = NO_VAL;
	status = select_among(job, placement->best ? placement->best
						   : placement->all);
	if (status && status != ESLURM_ACCOUNTING_POLICY && placement->best &&
	    job->job_id == saved->job.job_id)
		status = select_among(job, placement->all);
	restore_remainder(job, saved);
	if (status == ESLURM_ACCOUNTING_POLICY)
		return admission_refuse_limit(attempt, REASON_LIMIT,
					      job->state_reason);
	if (status == ESLURM_REQUESTED_NODE_CONFIG_UNAVAILABLE)
		return attempt_refuse(attempt, REASON_FEATURES, NULL);
	if (status)
		return attempt_refuse(attempt, REASON_NO_NODES, NULL);
	launch(attempt, saved);
	return true;
}

bool attempt_move(attempt_t *attempt, bool start)
{
	job_record_t *job = attempt->job;
	placement_t placement = { 0 };
	time_t last_update;
	saved_job_t saved;
	bool passed;

	attempt->verdict = (verdict_t){ .reason = REASON_NONE };
	/* What this changes is what Slurm's next look at the job would. */
	if (!job_independent(job) || !IS_JOB_PENDING(job))
		return attempt_refuse(attempt, REASON_NOT_RUNNABLE, NULL);
	last_update = last_job_update;
	record_save(&saved, job);
	passed = admission_at_home(attempt) && admission_as_guest(attempt) &&
		 placement_find(attempt, &placement) &&
		 rivals_are_spared(attempt) &&
		 (!start || start_on(attempt, &placement, &saved));
	if (!passed || !start) {
		record_restore(job, &saved);
		/* Or backfill would take this for news, and start over. */
		last_job_update = last_update;
	}
	record_forget(&saved);
	placement_free(&placement);
	return passed;
}
