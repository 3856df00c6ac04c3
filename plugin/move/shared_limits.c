#include "plugin/move/shared_limits.h"

#include "plugin/scan/eligibility.h"

/* A limit that several jobs draw on, and what is drawn already. */
typedef struct {
	const slurmdb_assoc_rec_t *association; /* or else: */
	const slurmdb_qos_rec_t *qos;
	bool per_user, per_account;

	uint32_t max_jobs, jobs;
	const uint64_t *max_tres, *tres;
	const uint64_t *max_run_minutes, *run_seconds; /* may be NULL */
} pool_t;

/* A waiting job that would start before the guest ends. */
typedef struct {
	const job_record_t *job;
	const partition_t *partition;
	uint32_t tasks;
	bool shares_tres; /* it draws on a limit of TRES that the guest does */
	uint64_t *quoted; /* the TRES that it would get, or NULL */
} rival_t;

typedef struct {
	attempt_t *attempt;
	const allocation_t *allocation;
	ARRAY(rival_t) rivals;
} contest_t;

enum {
	MOST_NEW_QUOTES = 4
};

static void gather_rivals(contest_t *contest)
{
	const attempt_t *attempt = contest->attempt;

	array_each (index, attempt->owner->overlaps) {
		/* At home, the rule's order says which job goes first. */
		if (*index == attempt->from)
			continue;
		array_each (waiter, *plan_waiters(attempt->plan, *index))
			if (waiter->start < attempt->end &&
			    waiter_job(waiter) != attempt->job &&
			    IS_JOB_PENDING(waiter_job(waiter)))
				*array_push(contest->rivals) = (rival_t){
					.job = waiter_job(waiter),
					.partition =
						&attempt->layout
							 ->partitions[*index],
					.tasks = MAX(waiter->tasks, 1)
				};
	}
}

static void add_wanted_licenses(list_t *licenses, const rival_t *rival)
{
	licenses_t *own, *wanted;

	list_each (wanted, rival->job->license_list)
		list_each (own, licenses)
			if (!xstrcmp(own->name, wanted->name))
				own->total = MIN(
					own->total + (uint64_t) wanted->total *
							     rival->tasks,
					INT32_MAX);
}

/* Asks Slurm whether the guest could have its own licenses and theirs. */
static bool spares_licenses(const contest_t *contest)
{
	job_record_t *job = contest->attempt->job;
	list_t *own = job->license_list;
	int status;

	if (!own)
		return true;
	job->license_list = license_copy(own);
	array_each (rival, contest->rivals)
		add_wanted_licenses(job->license_list, rival);
	status = exceeds_licenses(job->license_list)
			 ? SLURM_ERROR
			 : license_job_test(job, time(NULL), true);
	FREE_NULL_LIST(job->license_list);
	job->license_list = own;
	return status == SLURM_SUCCESS ||
	       attempt_refuse(contest->attempt, REASON_LICENSE, NULL);
}

static bool draws_on(const job_record_t *guest, const pool_t *pool,
		     const rival_t *rival)
{
	const job_record_t *job = rival->job;

	if (pool->association) {
		for (const slurmdb_assoc_rec_t *a = job->assoc_ptr; a;
		     a = a->usage->parent_assoc_ptr)
			if (a == pool->association)
				return true;
		return false;
	}
	return (job->qos_ptr == pool->qos ||
		rival->partition->record->qos_ptr == pool->qos) &&
	       (!pool->per_user || job->user_id == guest->user_id) &&
	       (!pool->per_account || !xstrcmp(job->account, guest->account));
}

/* One TRES of a job, or with tres -1 the job itself; by the minute if timed. */
static double drawn_by(const rival_t *job, const uint64_t *amounts, int tres,
		       bool timed)
{
	const slurmdb_qos_rec_t *qos = job->job->qos_ptr;
	double amount = 1;

	if (tres >= 0)
		amount = amounts && amounts[tres] < NO_CONSUME_VAL64
				 ? amounts[tres]
				 : 0;
	if (!timed)
		return amount;
	return amount * job_minutes(job->job, job->partition->record) *
	       (qos && qos->usage_factor >= 0 ? qos->usage_factor : 1);
}

static bool leaves_room(const contest_t *contest, const pool_t *pool, int tres,
			bool timed, double limit, double used)
{
	rival_t guest = { .job = contest->attempt->job,
			  .partition = contest->attempt->receiver };
	double own = drawn_by(&guest, contest->allocation->tres, tres, timed);
	double theirs = 0;

	if (own <= 0)
		return true;
	array_each (rival, contest->rivals) {
		double each;

		if (!draws_on(guest.job, pool, rival))
			continue;
		rival->shares_tres |= tres >= 0;
		each = drawn_by(rival,
				rival->quoted ? rival->quoted
					      : rival->job->tres_req_cnt,
				tres, timed);
		/* One that asks for more than the whole limit never runs. */
		if (drawn_by(rival, rival->job->tres_req_cnt, tres, timed) <=
		    limit)
			theirs += rival->tasks * fmin(each, limit);
	}
	return theirs <= 0 || used + own + theirs <= limit;
}

static bool spares_pool(const contest_t *contest, pool_t pool)
{
	if (pool.max_jobs < NO_VAL &&
	    !leaves_room(contest, &pool, -1, false, pool.max_jobs, pool.jobs))
		return false;
	for (int i = 0; i < slurmctld_tres_cnt; i++) {
		if (pool.max_tres && pool.max_tres[i] < NO_VAL64 &&
		    !leaves_room(contest, &pool, i, false, pool.max_tres[i],
				 pool.tres[i]))
			return false;
		if (pool.max_run_minutes &&
		    pool.max_run_minutes[i] < NO_VAL64 &&
		    !leaves_room(contest, &pool, i, true,
				 pool.max_run_minutes[i],
				 pool.run_seconds[i] / 60.0))
			return false;
	}
	return true;
}

static bool spares_associations(const contest_t *contest)
{
	const slurmdb_assoc_rec_t *own = contest->attempt->job->assoc_ptr;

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

		if (!spares_pool(contest, pool))
			return false;
	}
	return true;
}

static bool spares_qos(const contest_t *contest, slurmdb_qos_rec_t *qos)
{
	const job_record_t *job = contest->attempt->job;
	const slurmdb_used_limits_t *user, *account;

	if (!qos)
		return true;
	user = acct_policy_get_user_used_limits(&qos->usage->user_limit_list,
						job->user_id);
	account = acct_policy_get_acct_used_limits(&qos->usage->acct_limit_list,
						   job->assoc_ptr->acct);
	return spares_pool(
		       contest,
		       (pool_t){
			       .qos = qos,
			       .max_jobs = qos->grp_jobs,
			       .jobs = qos->usage->grp_used_jobs,
			       .max_tres = qos->grp_tres_ctld,
			       .tres = qos->usage->grp_used_tres,
			       .max_run_minutes = qos->grp_tres_run_mins_ctld,
			       .run_seconds =
				       qos->usage->grp_used_tres_run_secs }) &&
	       spares_pool(
		       contest,
		       (pool_t){ .qos = qos,
				 .per_user = true,
				 .max_jobs = qos->max_jobs_pu,
				 .jobs = user->jobs,
				 .max_tres = qos->max_tres_pu_ctld,
				 .tres = user->tres,
				 .max_run_minutes =
					 COMPAT_MAX_RUN_MINUTES(qos, pu),
				 .run_seconds = COMPAT_RUN_SECONDS(user) }) &&
	       spares_pool(
		       contest,
		       (pool_t){ .qos = qos,
				 .per_account = true,
				 .max_jobs = qos->max_jobs_pa,
				 .jobs = account->jobs,
				 .max_tres = qos->max_tres_pa_ctld,
				 .tres = account->tres,
				 .max_run_minutes =
					 COMPAT_MAX_RUN_MINUTES(qos, pa),
				 .run_seconds = COMPAT_RUN_SECONDS(account) });
}

static bool spares_pools(const contest_t *contest)
{
	assoc_mgr_lock_t locks = { .assoc = READ_LOCK,
				   .qos = WRITE_LOCK,
				   .tres = READ_LOCK };
	job_record_t *job = contest->attempt->job;
	bool spares;

	assoc_mgr_lock(&locks);
	spares = spares_associations(contest) &&
		 spares_qos(contest, job->qos_ptr) &&
		 spares_qos(contest, job->part_ptr->qos_ptr);
	assoc_mgr_unlock(&locks);
	return spares ||
	       attempt_refuse(contest->attempt, REASON_GROUP_LIMIT, NULL);
}

/* Quotes take time under the locks. The next try goes on where this stops. */
static bool quote_rivals(const contest_t *contest)
{
	attempt_t *attempt = contest->attempt;
	quotes_t *quotes = attempt->quotes;
	int made = 0;

	array_each (rival, contest->rivals) {
		const quote_t *quote;

		if (!rival->shares_tres)
			continue;
		if (!quote_is_known(quotes, rival->job, rival->partition) &&
		    made++ == MOST_NEW_QUOTES)
			return attempt_refuse(attempt, REASON_CHANGED, NULL);
		quote = quote_for(quotes, attempt->layout,
				  find_job_record(rival->job->job_id),
				  rival->partition);
		if (!quote)
			continue;
		rival->quoted = xcalloc(slurmctld_tres_cnt, sizeof(uint64_t));
		memcpy(rival->quoted, quote->most_tres,
		       slurmctld_tres_cnt * sizeof(uint64_t));
	}
	return true;
}

/* First by what they ask for, which also shows whose allocation matters. */
static bool spares_group_limits(const contest_t *contest)
{
	if (!(accounting_enforce & ACCOUNTING_ENFORCE_LIMITS) ||
	    !contest->attempt->job->assoc_ptr || !contest->rivals.count)
		return true;
	return spares_pools(contest) && quote_rivals(contest) &&
	       spares_pools(contest);
}

bool shared_limits_are_spared(attempt_t *attempt,
			      const allocation_t *allocation)
{
	contest_t contest = { .attempt = attempt, .allocation = allocation };
	bool spared;

	gather_rivals(&contest);
	spared = spares_licenses(&contest) && spares_group_limits(&contest);
	array_each (rival, contest.rivals)
		xfree(rival->quoted);
	xfree(contest.rivals.items);
	return spared;
}
