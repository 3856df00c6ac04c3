#include "plugin/scan/eligibility.h"

#include <ctype.h>

#include "plugin/scan/guest_home.h"
#include "plugin/scan/second_place.h"

bool exceeds_licenses(list_t *licenses)
{
	licenses_t *license;

	list_each (license, licenses)
		if (license->total > get_total_license_cnt(license->name))
			return true;
	return false;
}

/* Slurm may not look again until the job is first in line. */
static bool licenses_are_free(const job_record_t *job, time_t now)
{
	const slurmctld_resv_t *reservation;

	/* The test would renew such a one, and we may hold only read locks. */
	list_each (reservation, resv_list)
		if ((reservation->flags & RESERVE_REOCCURRING) &&
		    reservation->end_time <= time(NULL) + 2)
			return false;
	return !exceeds_licenses(job->license_list) &&
	       !license_job_test((job_record_t *) job, now, true);
}

bool is_falsely_invalid(const job_record_t *job)
{
	return job->state_reason == FAIL_ACCOUNT &&
	       !(accounting_enforce & ACCOUNTING_ENFORCE_ASSOCS);
}

static reason_t blocked_by_state_reason(const job_record_t *job, time_t now)
{
	switch (job->state_reason) {
	case WAIT_NO_REASON:
	case WAIT_PRIORITY:
	case WAIT_RESOURCES:
	case WAIT_RESERVATION: /* somebody else's, on the nodes of home */
	case FAIL_DEFER:
	/* These two stand long after they have ceased to hold. */
	case WAIT_TIME:
	case WAIT_ARRAY_TASK_LIMIT:
		return REASON_NONE;
	case WAIT_NODE_NOT_AVAIL:
		return job->details->req_nodes ? REASON_NOT_RUNNABLE
					       : REASON_NONE;
	case WAIT_DEPENDENCY:
	case WAIT_DEP_INVALID:
	case WAIT_CLEANING:
		return REASON_NOT_RUNNABLE;
	case WAIT_PART_DOWN:
	case WAIT_PART_INACTIVE:
		return REASON_HOME_DOWN;
	case WAIT_LICENSES:
		return licenses_are_free(job, now) ? REASON_NONE
						   : REASON_LICENSE;
	case FAIL_ACCOUNT:
		return is_falsely_invalid(job) ? REASON_NONE
					       : REASON_HOME_LIMIT;
	default:
		return REASON_HOME_LIMIT;
	}
}

/* Slurm flags every new array as dependent until it has looked at it. */
static bool is_dependent(const job_record_t *job)
{
	return (job->bit_flags & JOB_DEPENDENT) && job->details->dependency;
}

static bool leads_to_any_node(const slurmctld_resv_t *reservation, time_t now)
{
	return (reservation->flags & RESERVE_FLAG_FLEX) ||
	       ((reservation->flags & RESERVE_FLAG_ANY_NODES) &&
		reservation->start_time <= now && now < reservation->end_time);
}

/* Otherwise it competes for the partition's nodes as any other job does. */
static bool is_confined_to_reservation(const job_record_t *job, time_t now)
{
	const slurmctld_resv_t *reservation;

	if (!job->resv_name)
		return false;
	list_each (reservation, job->resv_list)
		if (leads_to_any_node(reservation, now))
			return false;
	return !job->resv_ptr || !leads_to_any_node(job->resv_ptr, now);
}

reason_t eligibility_to_run(const job_record_t *job, time_t now)
{
	if (!IS_JOB_PENDING(job) || IS_JOB_COMPLETING(job) ||
	    IS_JOB_REVOKED(job) || !job->priority || !job->details ||
	    !job->part_ptr || is_dependent(job) ||
	    job->details->begin_time > now)
		return REASON_NOT_RUNNABLE;
	if (is_confined_to_reservation(job, now))
		return REASON_RESERVATION;
	return blocked_by_state_reason(job, now);
}

static bool comment_says(const job_record_t *job, const char *word)
{
	const char *rest = job->comment;

	while (rest && (rest = strcasestr(rest, word))) {
		rest += strlen(word);
		if (!isalnum((unsigned char) *rest))
			return true;
	}
	return false;
}

static bool is_skipped(const job_record_t *job,
		       const partition_settings_t *home)
{
	char uid[16];

	if (settings_list_has(home->skip_accounts, job->account) ||
	    (home->skip_qos && job->qos_ptr &&
	     settings_list_has(home->skip_qos, job->qos_ptr->name)))
		return true;
	if (!home->skip_users)
		return false;
	snprintf(uid, sizeof(uid), "%u", job->user_id);
	return settings_list_has(home->skip_users, uid) ||
	       settings_list_has(home->skip_users,
				 uid_to_string_cached(job->user_id));
}

static bool is_opted_out(const job_record_t *job,
			 const partition_settings_t *home)
{
	if (comment_says(job, "spillway:no") || is_skipped(job, home))
		return true;
	if (comment_says(job, "spillway:yes"))
		return false;
	if (home->jobs == JOBS_OPT_IN)
		return true;
	/* A program that named a partition may look for its jobs only there. */
	return !(job->bit_flags & JOB_PART_ASSIGNED) &&
	       (home->jobs == JOBS_UNPINNED ||
		settings_list_matches(home->skip_names, job->name));
}

reason_t eligibility_to_move(const job_record_t *job,
			     const partition_settings_t *home)
{
	if (job->resv_name)
		return REASON_RESERVATION;
	if (job->het_job_id)
		return REASON_HETEROGENEOUS;
	if (job->fed_details)
		return REASON_FEDERATED;
	if (job->burst_buffer)
		return REASON_BURST_BUFFER;
	if (job->preempt_in_progress && !guest_text(job, QUEUED_VARIABLE))
		return REASON_SPECIAL;
	/* An expedited requeue could restart a guest before it is sent home. */
	if (job->reboot || job->details->expanding_jobid ||
	    !job->details->min_nodes ||
	    (job->details->whole_node & WHOLE_TOPO) ||
	    job->details->core_spec != NO_VAL16 ||
	    (job->bit_flags & (CRON_JOB | EXPEDITED_REQUEUE)) ||
	    compat_has_several_qos(job))
		return REASON_SPECIAL;
	return is_opted_out(job, home) ? REASON_OPTED_OUT : REASON_NONE;
}

time_t waiting_since(const job_record_t *job)
{
	time_t before_recall = guest_number(job, AGE_VARIABLE);

	return before_recall ? before_recall : eligible_since(job);
}

bool job_names(const job_record_t *job, const part_record_t *partition)
{
	const part_record_t *named;

	list_each (named, job->part_ptr_list)
		if (named == partition)
			return true;
	return job->part_ptr == partition;
}

uint32_t array_throttle(const job_record_t *job)
{
	const job_record_t *base =
		job->array_job_id ? find_job_record(job->array_job_id) : NULL;
	const job_array_struct_t *array = base ? base->array_recs : NULL;

	if (!array || !array->max_run_tasks)
		return INFINITE;
	return array->max_run_tasks -
	       MIN(array->max_run_tasks, array->tot_run_tasks);
}

float priority_without_age(const job_record_t *job)
{
	int64_t nice = (int64_t) job->details->nice - NICE_OFFSET;
	double age = job->prio_factors && !job->direct_set_prio
			     ? job->prio_factors->priority_age
			     : 0;

	/* priority/basic is nothing but age and nice. */
	if (xstrcmp(slurm_conf.priority_type, "priority/multifactor"))
		return nice > 0 ? 0 : nice < 0 ? 4 : 1;
	/* Slurm cuts a priority off at 1, however nice the job is. */
	if (nice > 0 && job->priority <= 1)
		return 0;
	/* What is slight beside the weight of age makes no difference. */
	return fmax(job->priority - age,
		    1 + slurm_conf.priority_weight_age / 100.0);
}
