#include "plugin/admission.h"

#include "plugin/parity.h"
#include "plugin/record.h"

bool admission_refuse_limit(attempt_t *attempt, reason_t reason,
			    uint32_t state_reason)
{
	return attempt_refuse(attempt, reason, "limit=%s",
			      compat_reason_name(state_reason));
}

static bool partition_admits(job_record_t *job)
{
	part_record_t *partition = job->part_ptr;

	return parity_admits_qos(partition, job->qos_id) &&
	       compat_admits_account(job) &&
	       (job->user_id || !(partition->flags & PART_FLAG_NO_ROOT)) &&
	       validate_group(partition, job->user_id);
}

static bool association_admits(const job_record_t *job)
{
	assoc_mgr_lock_t locks = { .assoc = READ_LOCK, .qos = READ_LOCK };
	bitstr_t *valid;
	bool admits;

	if (!job->assoc_ptr || !job->qos_id || job->limit_set.qos ||
	    !(accounting_enforce & ACCOUNTING_ENFORCE_QOS))
		return true;
	assoc_mgr_lock(&locks);
	valid = job->assoc_ptr->usage ? job->assoc_ptr->usage->valid_qos : NULL;
	admits = valid && job->qos_id < bit_size(valid) &&
		 bit_test(valid, job->qos_id);
	assoc_mgr_unlock(&locks);
	return admits;
}

/* Sets state_reason if a limit on running jobs stands in the way. */
static bool is_within_limits(job_record_t *job)
{
	return acct_policy_job_runnable_pre_select(job, false) &&
	       acct_policy_job_runnable_post_select(job, job->tres_req_cnt,
						    false);
}

/* Slurm says "Priority" of a job without having looked at its limits. */
bool admission_at_home(attempt_t *attempt)
{
	job_record_t *job = attempt->job;
	int obstacle;

	attempt->home_association = job->assoc_ptr;
	if (!partition_admits(job) || !association_admits(job) ||
	    assoc_mgr_validate_assoc_id(acct_db_conn, job->assoc_id,
					accounting_enforce))
		return attempt_refuse(attempt, REASON_HOME_LIMIT, NULL);
	obstacle = job_limits_check(&job, false);
	if (obstacle != WAIT_NO_REASON)
		return admission_refuse_limit(attempt, REASON_HOME_LIMIT,
					      obstacle);
	if (!is_within_limits(job))
		return admission_refuse_limit(attempt, REASON_HOME_LIMIT,
					      job->state_reason);
	attempt->at_home = request_of(attempt->layout, job, attempt->home);
	return true;
}

static bool keep_time_limit(attempt_t *attempt)
{
	job_record_t *job = attempt->job;
	const part_record_t *receiver = attempt->receiver->record;
	time_t now = time(NULL);
	char limit[32], max[32];

	job->time_limit = request_minutes(job, attempt->home->record);
	/* Slurm cuts a limit that it set itself to fit, and checks no admin's.
	 */
	job->limit_set.time = 0;
	attempt->end = earlier(
		now + attempt->at_home.limit + layout_overrun(receiver), NEVER);
	if (job->deadline && job->deadline != NO_VAL &&
	    now + attempt->at_home.limit > job->deadline)
		return attempt_refuse(attempt, REASON_DEADLINE, NULL);
	if (job->time_limit <= receiver->max_time ||
	    (job->qos_ptr && (job->qos_ptr->flags & QOS_FLAG_PART_TIME_LIMIT)))
		return true;
	mins2time_str(job->time_limit, limit, sizeof(limit));
	mins2time_str(receiver->max_time, max, sizeof(max));
	return attempt_refuse(attempt, REASON_TIME_LIMIT, "limit=%s max=%s",
			      limit, max);
}

/* job_limits_check() would swap home's default memory for the receiver's. */
static int check_with_memory_of_home(job_record_t *job)
{
	uint64_t asked = job->details->orig_pn_min_memory;
	uint64_t flags = job->bit_flags;
	int obstacle;

	if (!(flags & JOB_MEM_SET))
		job->details->orig_pn_min_memory = job->details->pn_min_memory;
	job->bit_flags |= JOB_MEM_SET;
	obstacle = job_limits_check(&job, false);
	job->details->orig_pn_min_memory = asked;
	job->bit_flags = flags;
	return obstacle;
}

static bool fits_partition(attempt_t *attempt)
{
	job_record_t *job = attempt->job;
	const part_record_t *receiver = job->part_ptr;

	if (job->details->min_cpus > receiver->total_cpus)
		return attempt_refuse(attempt, REASON_SIZE, "cpus=%u max=%u",
				      job->details->min_cpus,
				      receiver->total_cpus);
	switch (check_with_memory_of_home(job)) {
	case WAIT_NO_REASON:
		return true;
	case WAIT_PART_NODE_LIMIT:
		return attempt_refuse(attempt, REASON_SIZE, "nodes=%u",
				      job->details->min_nodes);
	case WAIT_PN_MEM_LIMIT:
		return attempt_refuse(attempt, REASON_MEMORY, NULL);
	default:
		return attempt_refuse(attempt, REASON_ACCESS, NULL);
	}
}

/* Judges one task as if it were submitted to the receiver, and not to home. */
static bool passes_submit_limits(attempt_t *attempt)
{
	job_record_t *job = attempt->job;
	acct_policy_limit_set_t limits = job->limit_set;
	job_record_t at_home = *job;
	uint32_t obstacle = WAIT_NO_REASON;
	job_desc_msg_t submission;
	bool passes;

	if (!(accounting_enforce & ACCOUNTING_ENFORCE_LIMITS) ||
	    (job->assoc_ptr == attempt->home_association &&
	     job->part_ptr->qos_ptr == attempt->home->record->qos_ptr))
		return true;
	at_home.part_ptr = attempt->home->record;
	at_home.assoc_ptr = attempt->home_association;
	at_home.assoc_id = attempt->home_association->id;
	at_home.array_recs = NULL;
	at_home.priority = 0; /* which keeps Slurm off the accrue counts */
	slurm_init_job_desc_msg(&submission);
	submission.user_id = job->user_id;
	submission.time_limit = job->time_limit;
	submission.tres_req_cnt = job->tres_req_cnt;

	compat_count_submit(&at_home, false);
	passes = acct_policy_validate(&submission, job->part_ptr, NULL,
				      job->assoc_ptr, job->qos_ptr, &obstacle,
				      &limits, false);
	compat_count_submit(&at_home, true);
	return passes ||
	       admission_refuse_limit(attempt, REASON_LIMIT, obstacle);
}

bool admission_as_guest(attempt_t *attempt)
{
	job_record_t *job = attempt->job;
	slurmdb_assoc_rec_t *association;

	if (!record_find_association(job, attempt->receiver->record,
				     &association))
		return attempt_refuse(attempt, REASON_ASSOCIATION, NULL);
	record_set_partition(job, attempt->receiver->record, association);
	/* What it merely prefers is no reason to go on waiting. */
	job->details->features_use = job->details->features;
	job->details->feature_list_use = job->details->feature_list;
	if (attempt->at_home.whole_nodes)
		compat_want_whole_nodes(job);
	if (!association_admits(job))
		return attempt_refuse(attempt, REASON_ASSOCIATION, NULL);
	if (!partition_admits(job))
		return attempt_refuse(attempt, REASON_ACCESS, NULL);
	if (!keep_time_limit(attempt) || !fits_partition(attempt))
		return false;
	attempt->as_guest = request_of(attempt->layout, job, attempt->receiver);
	if (!parity_holds(attempt) || !passes_submit_limits(attempt))
		return false;
	return is_within_limits(job) ||
	       admission_refuse_limit(attempt, REASON_LIMIT, job->state_reason);
}
