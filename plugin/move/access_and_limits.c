#include "plugin/move/access_and_limits.h"

#include "plugin/move/home_defaults.h"
#include "plugin/move/job_record.h"
#include "plugin/move/preemption_risk.h"
#include "plugin/scan/partition_options.h"

static bool partition_admits(job_record_t *job)
{
	part_record_t *partition = job->part_ptr;

	return partition_admits_qos(partition, job->qos_id) &&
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

/* Slurm mends a stale one under a lock that later checks hold themselves. */
static bool association_exists(const job_record_t *job)
{
	return !(accounting_enforce & ACCOUNTING_ENFORCE_ASSOCS) ||
	       (job->assoc_ptr && job->assoc_ptr->uid == job->user_id &&
		!assoc_mgr_validate_assoc_id(acct_db_conn, job->assoc_id,
					     accounting_enforce));
}

/* Slurm says "Priority" of a job without having looked at its limits. */
bool is_admitted_at_home(attempt_t *attempt)
{
	job_record_t *job = attempt->job;
	int obstacle;

	if (!partition_admits(job) || !association_admits(job) ||
	    !association_exists(job))
		return attempt_refuse(attempt, REASON_HOME_LIMIT, NULL);
	obstacle = job_limits_check(&job, false);
	if (obstacle != WAIT_NO_REASON)
		return attempt_refuse_limit(attempt, REASON_HOME_LIMIT,
					    obstacle);
	if (!acct_policy_job_runnable_pre_select(job, false) ||
	    !acct_policy_job_runnable_post_select(job, job->tres_req_cnt,
						  false))
		return attempt_refuse_limit(attempt, REASON_HOME_LIMIT,
					    job->state_reason);
	attempt->home_association = job->assoc_ptr;
	/* What it merely prefers is no reason to go on waiting. */
	record_use_constraint(job);
	/* Of a range of nodes, it takes no more than it needs. */
	job->bit_flags |= USE_MIN_NODES;
	attempt->at_home = job_request(attempt->layout, job, attempt->home);
	return true;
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
	return passes || attempt_refuse_limit(attempt, REASON_LIMIT, obstacle);
}

bool is_admitted_as_guest(attempt_t *attempt)
{
	job_record_t *job = attempt->job;
	slurmdb_assoc_rec_t *association;

	if (!record_find_association(job, attempt->receiver->record,
				     &association) ||
	    /* A job has one association, however many partitions it names. */
	    (attempt->way != WAY_START && association != job->assoc_ptr))
		return attempt_refuse(attempt, REASON_ASSOCIATION, NULL);
	record_set_partition(job, attempt->receiver->record, association);
	if (!association_admits(job))
		return attempt_refuse(attempt, REASON_ASSOCIATION, NULL);
	if (!partition_admits(job))
		return attempt_refuse(attempt, REASON_ACCESS, NULL);
	if (job->part_ptr->flags & ~attempt->home->record->flags &
	    PART_FLAG_HIDDEN)
		return attempt_refuse(attempt, REASON_HIDDEN, NULL);
	if (!home_defaults_impose(attempt) ||
	    !preemption_risk_is_no_worse(attempt) ||
	    !passes_submit_limits(attempt))
		return false;
	attempt->as_guest =
		job_request(attempt->layout, job, attempt->receiver);
	return acct_policy_job_runnable_pre_select(job, false) ||
	       attempt_refuse_limit(attempt, REASON_LIMIT, job->state_reason);
}

bool limits_admit_allocation(attempt_t *attempt, const allocation_t *allocation)
{
	job_record_t *job = attempt->job;

	return acct_policy_job_runnable_post_select(job, allocation->tres,
						    false) ||
	       attempt_refuse_limit(attempt, REASON_LIMIT, job->state_reason);
}
