#include "plugin/move/start_guest.h"

#include "plugin/move/guest_marker.h"
#include "plugin/move/home_defaults.h"
#include "plugin/move/recalled_guest.h"
#include "plugin/move/record_audit.h"
#include "plugin/scan/guest_home.h"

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
static void restore_remainder(job_record_t *rest, saved_job_t *saved,
			      const char *before)
{
	saved->job.db_flags = rest->db_flags;
	saved->job.start_time = 0;
	xfree(saved->job.sched_nodes);
	record_restore(rest, saved);
	audit_compare(before, rest, AUDIT_SPLIT);
	/* As the last task, it has been reported with the wrong partition. */
	if (rest->array_task_id != NO_VAL)
		compat_report_job(rest);
}

/* Slurm has counted it in each of the partitions that it named. */
static void uncount_the_rest(const job_record_t *job, list_t *named)
{
	job_record_t waiting = *job;

	waiting.job_state = JOB_PENDING;
	waiting.array_recs = NULL;
	waiting.priority = 0; /* which keeps Slurm off the accrue counts */
	compat_count_submit(&waiting, true);
	waiting.part_ptr_list = named;
	compat_count_submit(&waiting, false);
}

/* The job still counts as submitted at home, and as accruing there. */
static void move_counts(const attempt_t *attempt, const saved_job_t *saved)
{
	job_record_t *job = attempt->job;
	slurmdb_assoc_rec_t *association = job->assoc_ptr;

	job->bit_flags = (job->bit_flags & ~JOB_ACCRUE_OVER) |
			 (saved->job.bit_flags & JOB_ACCRUE_OVER);
	/* It never accrued, and a requeue would leak Slurm's count of it. */
	if (!job->details->accrue_time) {
		job->details->accrue_time = job->details->begin_time;
		job->bit_flags |= JOB_ACCRUE_OVER;
	}
	record_set_partition(job, attempt->home->record,
			     attempt->home_association);
	compat_count_submit(job, false);
	if (saved->is_narrowed)
		uncount_the_rest(job, saved->job.part_ptr_list);
	record_set_partition(job, attempt->receiver->record, association);
	compat_count_submit(job, true);
}

static void audit_allocation(const job_record_t *job,
			     const allocation_t *allocation)
{
	assoc_mgr_lock_t locks = { .tres = READ_LOCK };

	if (!audit_is_on())
		return;
	assoc_mgr_lock(&locks);
	for (int i = 0; i < slurmctld_tres_cnt; i++)
		if (job->tres_alloc_cnt[i] < NO_VAL64)
			audit_amount(job, assoc_mgr_tres_name_array[i],
				     allocation->tres[i],
				     job->tres_alloc_cnt[i]);
	assoc_mgr_unlock(&locks);
}

void launch_guest(job_record_t *job)
{
	if (!job->batch_flag)
		srun_allocate(job);
	else if (!IS_JOB_CONFIGURING(job))
		launch_job(job);
	last_job_update = time(NULL);
	schedule_job_save();
	schedule_node_save();
}

static void launch(const attempt_t *attempt, const saved_job_t *saved)
{
	job_record_t *job = attempt->job;

	home_defaults_lift(attempt, saved);
	recall_prepare(job, attempt->is_recallable);
	move_counts(attempt, saved);
	marker_set(job, attempt->home->name, attempt->owner->name);
	marker_note_sharing(job, &saved->details);
	if (saved->is_narrowed)
		marker_put(job, NAMED_VARIABLE, saved->job.partition);
	launch_guest(job);
}

/* A start can still fail after the split. Both records then wait at home. */
static void undo(job_record_t *job, job_record_t *rest, saved_job_t *saved,
		 const char *before)
{
	saved_job_t of_task;

	if (!rest) {
		record_restore(job, saved);
		audit_compare(before, job, AUDIT_UNCHANGED);
		return;
	}
	restore_remainder(rest, saved, before);
	record_copy(&of_task, rest);
	of_task.job.job_id = job->job_id;
	record_restore(job, &of_task);
	job->part_ptr_list = part_list_copy(rest->part_ptr_list);
}

static bool refuse_for(attempt_t *attempt, int status)
{
	if (status == ESLURM_ACCOUNTING_POLICY)
		return attempt_refuse_limit(attempt, REASON_LIMIT,
					    attempt->job->state_reason);
	return attempt_refuse(attempt,
			      status == ESLURM_REQUESTED_NODE_CONFIG_UNAVAILABLE
				      ? REASON_FEATURES
				      : REASON_NO_NODES,
			      NULL);
}

bool start_guest(attempt_t *attempt, const allocation_t *allocation,
		 saved_job_t *saved, const char *before)
{
	job_record_t *job = attempt->job, *rest = NULL;
	int status;

	/* The start must not take the accrue count off the receiver's books. */
	job->bit_flags |= JOB_ACCRUE_OVER;
	job->billable_tres = NO_VAL;
	status = select_among(job, allocation->nodes);
	if (job->job_id != saved->job.job_id)
		rest = find_job_record(saved->job.job_id);
	if (status) {
		refuse_for(attempt, status);
		undo(job, rest, saved, before);
		return false;
	}
	audit_allocation(job, allocation);
	audit_departure(before, job);
	launch(attempt, saved);
	if (rest)
		restore_remainder(rest, saved, before);
	else
		record_forget(saved);
	return true;
}
