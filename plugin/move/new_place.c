#include "plugin/move/new_place.h"

#include "plugin/move/job_record.h"

void place_renew_priority(job_record_t *job)
{
	/* priority/basic would put it at the back, and knows no partitions. */
	if (job->priority &&
	    !xstrcmp(slurm_conf.priority_type, "priority/multifactor"))
		set_job_prio(job);
}

void place_wait_in(job_record_t *job, const char *names,
		   slurmdb_assoc_rec_t *association)
{
	compat_count_submit(job, false);
	/* Slurm counts it as accruing again when it next looks at the job. */
	if (association != job->assoc_ptr &&
	    !(job->bit_flags & JOB_ACCRUE_OVER))
		acct_policy_remove_accrue_time(job, false);
	record_set_partitions(job, names, association);
	compat_count_submit(job, true);
	place_renew_priority(job);
	last_job_update = time(NULL);
	schedule_job_save();
}

/*
 * Any look at the job in the receiver gave it the memory and CPUs that it would
 * get there. Slurm's check undoes that, but not in a partition that is down.
 */
static void apply_rules_of_memory(job_record_t *job)
{
	part_record_t *home = job->part_ptr, as_if_up = *home;

	as_if_up.state_up = PARTITION_UP;
	/* Or Slurm might reallocate the list of members that both share. */
	as_if_up.allow_groups = NULL;
	job->part_ptr = &as_if_up;
	job_limits_check(&job, false);
	job->part_ptr = home;
}

void place_forget_the_old(job_record_t *job)
{
	job->billable_tres = NO_VAL;
	job->start_time = 0;
	xfree(job->sched_nodes);
	apply_rules_of_memory(job);
	/* Ends a yielding backfill cycle, which could start it where it was. */
	if (slurmctld_diag_stats.bf_active &&
	    job->details->begin_time <= time(NULL))
		last_part_update = MAX(time(NULL), last_part_update + 1);
}
