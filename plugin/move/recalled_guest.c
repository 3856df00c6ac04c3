#include "plugin/move/recalled_guest.h"

#include "plugin/move/guest_marker.h"
#include "plugin/move/new_place.h"
#include "plugin/scan/guest_home.h"

void recall_prepare(job_record_t *job, bool is_recallable)
{
	time_t since = guest_number(job, AGE_VARIABLE);

	if (!since)
		since = job->details->accrue_time;
	if (is_recallable)
		marker_put_number(job, AGE_VARIABLE,
				  since ? since : time(NULL));
	else
		marker_put(job, AGE_VARIABLE, NULL);
}

static int has_preempted_since(void *item, void *context)
{
	const job_record_t *job = item;

	return job->details &&
	       job->details->preempt_start_time >= *(time_t *) context;
}

bool was_recalled(const cluster_t *cluster, const cached_job_t *entry,
		  const job_record_t *job)
{
	time_t since = earlier(job->time_last_active, cluster->scanned_before);

	if (entry->preempted || job->preempt_time)
		return true;
	/*
	 * Slurm wipes that as soon as the nodes have let go of the job, which
	 * may be before any scan. What is left then is the preemptor's record.
	 */
	return !entry->return_home.was_completing && job->priority &&
	       slurm_preemption_enabled() && cluster->scanned_before &&
	       list_find_first(job_list, has_preempted_since, &since);
}

/* Slurm keeps no books for a job whose pause after a requeue is not over. */
static void update_accrue_count(job_record_t *job, time_t since)
{
	time_t begin = job->details->begin_time;

	job->details->begin_time = since;
	acct_policy_handle_accrue_time(job, false);
	job->details->begin_time = begin;
}

void recall_keep_age(job_record_t *job)
{
	time_t since = guest_number(job, AGE_VARIABLE);

	if (!since)
		return;
	update_accrue_count(job, since);
	if (!IS_JOB_PENDING(job) || !job->priority) {
		marker_put(job, AGE_VARIABLE, NULL);
	} else if (job->details->accrue_time) {
		job->details->accrue_time = since;
		place_renew_priority(job);
	}
}

void recall_note_return(job_record_t *job, bool is_recalled)
{
	if (!is_recalled) {
		marker_put(job, AGE_VARIABLE, NULL);
		return;
	}
	marker_put_number(job, RECALLS_VARIABLE,
			  guest_number(job, RECALLS_VARIABLE) + 1);
	recall_keep_age(job);
}
