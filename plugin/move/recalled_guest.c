#include "plugin/move/recalled_guest.h"

#include "plugin/move/guest_marker.h"
#include "plugin/move/new_place.h"
#include "plugin/scan/eligibility.h"
#include "plugin/scan/guest_home.h"
#include "plugin/scan/preemption_order.h"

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

static bool has_preemptor(const layout_t *layout, const job_record_t *guest,
			  const partition_t *partition, time_t since)
{
	const job_record_t *job;

	list_each (job, job_list) {
		if (!job->details || job->details->preempt_start_time < since)
			continue;
		array_each (index, partition->overlaps) {
			const partition_t *other = &layout->partitions[*index];

			if (job_names(job, other->record) &&
			    outranks(rank_in(job, other),
				     rank_in(guest, partition)))
				return true;
		}
	}
	return false;
}

bool was_recalled(const cluster_t *cluster, const cached_job_t *entry,
		  const job_record_t *job)
{
	const layout_t *layout = &cluster->layout;
	int partition = layout_index_of(layout, job->part_ptr, -1);

	if (entry->preempted || job->preempt_time)
		return true;
	/*
	 * Slurm wipes that as soon as the nodes have let go of the job, which
	 * may be before any scan. What is left then is the preemptor's record.
	 */
	return !entry->return_home.was_completing && job->priority &&
	       cluster->scanned_before && partition >= 0 &&
	       fate_in(job, &layout->partitions[partition]) == FATE_REQUEUED &&
	       has_preemptor(
		       layout, job, &layout->partitions[partition],
		       earlier(job->time_last_active, cluster->scanned_before));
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
