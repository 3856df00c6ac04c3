#include "plugin/rivals.h"

/* A limit that several jobs draw on, and what is drawn already. */
typedef struct {
	const slurmdb_assoc_rec_t *association; /* or else: */
	const slurmdb_qos_rec_t *qos;
	bool per_user, per_account;

	uint32_t max_jobs, jobs;
	const uint64_t *max_tres, *tres;
	const uint64_t *max_run_minutes, *run_seconds; /* may be NULL */
} pool_t;

static bool is_rival(const attempt_t *attempt, const waiter_t *waiter)
{
	return waiter->start < attempt->end && waiter->job != attempt->job &&
	       IS_JOB_PENDING(waiter->job);
}

static uint32_t tasks_of(const waiter_t *waiter)
{
	return MAX(waiter->tasks, 1);
}

static void add_wanted_licenses(list_t *licenses, const waiter_t *waiter)
{
	licenses_t *own, *wanted;

	list_each (wanted, waiter->job->license_list)
		list_each (own, licenses)
			if (!xstrcmp(own->name, wanted->name))
				own->total = MIN(
					own->total + (uint64_t) wanted->total *
							     tasks_of(waiter),
					INT32_MAX);
}

/* Slurm would log this as a fault of the job. */
static bool exceeds_total(list_t *licenses)
{
	licenses_t *license;

	list_each (license, licenses)
		if (license->total > get_total_license_cnt(license->name))
			return true;
	return false;
}

/* Asks Slurm whether the guest could have its own licenses and theirs. */
static bool spares_licenses(attempt_t *attempt)
{
	job_record_t *job = attempt->job;
	list_t *own = job->license_list;
	int status;

	if (!own)
		return true;
	job->license_list = license_copy(own);
	array_each (waiter, *attempt->waiters)
		if (is_rival(attempt, waiter))
			add_wanted_licenses(job->license_list, waiter);
	status = exceeds_total(job->license_list)
			 ? SLURM_ERROR
			 : license_job_test(job, time(NULL), true);
	FREE_NULL_LIST(job->license_list);
	job->license_list = own;
	return status == SLURM_SUCCESS ||
	       attempt_refuse(attempt, REASON_LICENSE, NULL);
}

static bool draws_on(const attempt_t *attempt, const pool_t *pool,
		     const job_record_t *job)
{
	if (pool->association) {
		for (const slurmdb_assoc_rec_t *a = job->assoc_ptr; a;
		     a = a->usage->parent_assoc_ptr)
			if (a == pool->association)
				return true;
		return false;
	}
	return (job->qos_ptr == pool->qos ||
		attempt->receiver->record->qos_ptr == pool->qos) &&
	       (!pool->per_user || job->user_id == attempt->job->user_id) &&
	       (!pool->per_account ||
		!xstrcmp(job->account, attempt->job->account));
}

/* One TRES of a job, or with tres -1 the job itself; by the minute if timed. */
static double drawn_by(const attempt_t *attempt, const job_record_t *job,
		       int tres, bool timed)
{
	double amount = 1;

	if (tres >= 0)
		amount = job->tres_req_cnt && job->tres_req_cnt[tres] <
						      NO_CONSUME_VAL64
				 ? job->tres_req_cnt[tres]
				 : 0;
	return timed ? amount * request_minutes(job, attempt->receiver->record)
		     : amount;
}

static bool leaves_room(const attempt_t *attempt, const pool_t *pool, int tres,
			bool timed, double limit, double used)
{
	double own = drawn_by(attempt, attempt->job, tres, timed);
	double theirs = 0;

	array_each (waiter, *attempt->waiters) {
		double each =
			is_rival(attempt, waiter) &&
					draws_on(attempt, pool, waiter->job)
				? drawn_by(attempt, waiter->job, tres, timed)
				: 0;

		/* One that exceeds the whole limit will never run. */
		if (each <= limit)
			theirs += tasks_of(waiter) * each;
	}
	return own <= 0 || theirs <= 0 || used + own + theirs <= limit;
}

static bool is_set(const uint64_t *limits, int tres)
{
	return limits && limits[tres] < NO_VAL64;
}

static bool spares_pool(const attempt_t *attempt, pool_t pool)
{
	if (pool.max_jobs < NO_VAL &&
	    !leaves_room(attempt, &pool, -1, false, pool.max_jobs, pool.jobs))
		return false;
	for (int i = 0; i < slurmctld_tres_cnt; i++) {
		if (is_set(pool.max_tres, i) &&
		    !leaves_room(attempt, &pool, i, false, pool.max_tres[i],
				 pool.tres[i]))
			return false;
		if (is_set(pool.max_run_minutes, i) &&
		    !leaves_room(attempt, &pool, i, true,
				 pool.max_run_minutes[i],
				 pool.run_seconds[i] / 60.0))
			return false;
	}
	return true;
}

static bool spares_associations(const attempt_t *attempt)
{
	const slurmdb_assoc_rec_t *own = attempt->job->assoc_ptr;

	for (const slurmdb_assoc_rec_t *a = own; a;
	     a = a->usage->parent_assoc_ptr) {
		pool_t pool = {
			.association = a,
			.max_jobs = a == own ? MIN(a->grp_jobs, a->max_jobs)
					     : a->grp_jobs,
			.jobs = a->usage->used_jobs,
			.max_tres = a->grp_tres_ctld,
			.tres = a->usage->grp_used_tres,
			.max_run_minutes = a->grp_tres_run_mins_ctld,
			.run_seconds = a->usage->grp_used_tres_run_secs,
		};

		if (!spares_pool(attempt, pool))
			return false;
	}
	return true;
}

static bool spares_qos(const attempt_t *attempt, slurmdb_qos_rec_t *qos)
{
	const job_record_t *job = attempt->job;
	const slurmdb_used_limits_t *user, *account;

	if (!qos)
		return true;
	user = acct_policy_get_user_used_limits(&qos->usage->user_limit_list,
						job->user_id);
	account = acct_policy_get_acct_used_limits(&qos->usage->acct_limit_list,
						   job->assoc_ptr->acct);
	return spares_pool(
		       attempt,
		       (pool_t){
			       .qos = qos,
			       .max_jobs = qos->grp_jobs,
			       .jobs = qos->usage->grp_used_jobs,
			       .max_tres = qos->grp_tres_ctld,
			       .tres = qos->usage->grp_used_tres,
			       .max_run_minutes = qos->grp_tres_run_mins_ctld,
			       .run_seconds =
				       qos->usage->grp_used_tres_run_secs }) &&
	       spares_pool(attempt, (pool_t){ .qos = qos,
					      .per_user = true,
					      .max_jobs = qos->max_jobs_pu,
					      .jobs = user->jobs,
					      .max_tres = qos->max_tres_pu_ctld,
					      .tres = user->tres }) &&
	       spares_pool(attempt, (pool_t){ .qos = qos,
					      .per_account = true,
					      .max_jobs = qos->max_jobs_pa,
					      .jobs = account->jobs,
					      .max_tres = qos->max_tres_pa_ctld,
					      .tres = account->tres });
}

static bool spares_group_limits(attempt_t *attempt)
{
	assoc_mgr_lock_t locks = { .assoc = READ_LOCK,
				   .qos = WRITE_LOCK,
				   .tres = READ_LOCK };
	job_record_t *job = attempt->job;
	bool spares;

	if (!(accounting_enforce & ACCOUNTING_ENFORCE_LIMITS) ||
	    !job->assoc_ptr || !attempt->waiters->count)
		return true;
	assoc_mgr_lock(&locks);
	spares = spares_associations(attempt) &&
		 spares_qos(attempt, job->qos_ptr) &&
		 spares_qos(attempt, job->part_ptr->qos_ptr);
	assoc_mgr_unlock(&locks);
	return spares || attempt_refuse(attempt, REASON_GROUP_LIMIT, NULL);
}

bool rivals_are_spared(attempt_t *attempt)
{
	return spares_licenses(attempt) && spares_group_limits(attempt);
}
