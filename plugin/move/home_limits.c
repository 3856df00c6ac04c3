#include "plugin/move/home_limits.h"

typedef enum {
	BY_ALL,
	BY_ACCOUNT,
	BY_USER,
	BY_ASSOCIATION,
	COUNTER_KINDS
} counter_kind_t;

/* One of Slurm's counters, and what the guests add to it for a moment. */
typedef struct {
	uint32_t *jobs; /* NULL if home has no such counter */
	uint64_t *tres, *run_seconds;
	bitstr_t *nodes;
	uint32_t submitted, most_submitted, too_many;

	uint32_t guests;
	uint64_t *guest_tres, *guest_run_seconds;
	bitstr_t *guest_nodes;
	uint32_t awaited_nodes; /* by those that queue twice */
} counter_t;

/* The job's own QOS overrides the partition's only if it says so. */
static uint32_t in_force(const job_record_t *job, uint32_t of_partition,
			 uint32_t of_job)
{
	return (job->qos_ptr->flags & QOS_FLAG_OVER_PART_QOS) &&
			       of_job != INFINITE
		       ? INFINITE
		       : of_partition;
}

#define SUBMIT_LIMIT(job, qos, name)                                           \
	((job)->qos_ptr && (job)->qos_ptr != (qos)                             \
		 ? in_force(job, (qos)->name, (job)->qos_ptr->name)            \
		 : (qos)->name)

static counter_t counter_of(slurmdb_used_limits_t *used, uint32_t most,
			    uint32_t too_many)
{
	return (counter_t){ .jobs = &used->jobs,
			    .tres = used->tres,
			    .run_seconds = COMPAT_RUN_SECONDS(used),
			    .nodes = used->node_bitmap,
			    .submitted = used->submit_jobs,
			    .most_submitted = most,
			    .too_many = too_many };
}

#define GROUP_COUNTER(usage, running, submit, most, reason)                    \
	(counter_t)                                                            \
	{                                                                      \
		.jobs = &(usage)->running, .tres = (usage)->grp_used_tres,     \
		.run_seconds = (usage)->grp_used_tres_run_secs,                \
		.nodes = (usage)->grp_node_bitmap,                             \
		.submitted = (usage)->submit, .most_submitted = (most),        \
		.too_many = (reason)                                           \
	}

static void find_counters(const attempt_t *attempt, counter_t *counters)
{
	slurmdb_assoc_rec_t *association = attempt->home_association;
	slurmdb_qos_rec_t *qos = attempt->home->record->qos_ptr;
	const job_record_t *job = attempt->job;

	if (association->partition)
		counters[BY_ASSOCIATION] = GROUP_COUNTER(
			association->usage, used_jobs, used_submit_jobs,
			MIN(association->grp_submit_jobs,
			    association->max_submit_jobs),
			WAIT_ASSOC_MAX_SUB_JOB);
	if (!qos)
		return;
	counters[BY_ALL] = GROUP_COUNTER(
		qos->usage, grp_used_jobs, grp_used_submit_jobs,
		SUBMIT_LIMIT(job, qos, grp_submit_jobs), WAIT_QOS_GRP_SUB_JOB);
	counters[BY_ACCOUNT] = counter_of(
		acct_policy_get_acct_used_limits(&qos->usage->acct_limit_list,
						 association->acct),
		SUBMIT_LIMIT(job, qos, max_submit_jobs_pa),
		WAIT_QOS_MAX_SUB_JOB_PER_ACCT);
	counters[BY_USER] =
		counter_of(acct_policy_get_user_used_limits(
				   &qos->usage->user_limit_list, job->user_id),
			   SUBMIT_LIMIT(job, qos, max_submit_jobs_pu),
			   WAIT_QOS_MAX_SUB_JOB);
}

static bool is_under(const job_record_t *job, const slurmdb_qos_rec_t *qos)
{
	const part_record_t *named;

	list_each (named, job->part_ptr_list)
		if (named->qos_ptr != qos)
			return job->qos_ptr == qos;
	return job->qos_ptr == qos || job->part_ptr->qos_ptr == qos;
}

/* Whether the guest would be on this counter had it stayed, and is not. */
static bool has_escaped(const attempt_t *attempt, counter_kind_t kind,
			const job_record_t *guest, int home)
{
	const slurmdb_qos_rec_t *qos = attempt->home->record->qos_ptr;
	bool same_user = guest->user_id == attempt->job->user_id;
	bool same_account = !xstrcmp(guest->account, attempt->job->account);

	if (kind == BY_ASSOCIATION)
		return home == attempt->from && same_user && same_account &&
		       guest->assoc_ptr != attempt->home_association;
	return attempt->layout->partitions[home].record->qos_ptr == qos &&
	       !is_under(guest, qos) && (kind != BY_USER || same_user) &&
	       (kind != BY_ACCOUNT || same_account);
}

static void add_guest(counter_t *counter, const job_record_t *guest)
{
	double factor = guest->qos_ptr && guest->qos_ptr->usage_factor >= 0
				? guest->qos_ptr->usage_factor
				: 1;
	bool runs = !IS_JOB_PENDING(guest);
	const uint64_t *tres =
		runs ? guest->tres_alloc_cnt : guest->tres_req_cnt;
	double seconds = factor * (runs ? MAX(guest->end_time - time(NULL), 0)
					: 60.0 * guest->time_limit);

	if (!counter->guests++) {
		counter->guest_tres =
			xcalloc(slurmctld_tres_cnt, sizeof(uint64_t));
		counter->guest_run_seconds =
			xcalloc(slurmctld_tres_cnt, sizeof(uint64_t));
		counter->guest_nodes = bit_alloc(node_record_count);
	}
	for (int i = 0; i < slurmctld_tres_cnt; i++) {
		if (tres[i] >= NO_CONSUME_VAL64)
			continue;
		counter->guest_tres[i] += tres[i];
		counter->guest_run_seconds[i] += tres[i] * seconds;
	}
	if (runs)
		bit_or(counter->guest_nodes, guest->node_bitmap);
	else
		counter->awaited_nodes += guest->details->min_nodes;
}

/* Told without a look at its record, for the guests may be thousands. */
static bool has_like_home(const attempt_t *attempt, const guest_t *guest)
{
	const slurmdb_qos_rec_t *qos = attempt->home->record->qos_ptr;

	return guest->home == attempt->from ||
	       (qos &&
		attempt->layout->partitions[guest->home].record->qos_ptr ==
			qos);
}

/* One that queues twice may leave at any moment. */
static bool is_away(const job_record_t *job)
{
	if (IS_JOB_PENDING(job))
		return job->part_ptr_list && job->tres_req_cnt;
	return job->tres_alloc_cnt && job->node_bitmap && job->part_ptr &&
	       (IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job));
}

static void count_guests(const attempt_t *attempt, counter_t *counters)
{
	array_each (known, attempt->cluster->guests) {
		const job_record_t *guest =
			has_like_home(attempt, known)
				? find_job_record(known->job_id)
				: NULL;

		if (!guest || !is_away(guest))
			continue;
		for (int kind = 0; kind < COUNTER_KINDS; kind++)
			if (counters[kind].jobs &&
			    has_escaped(attempt, kind, guest, known->home))
				add_guest(&counters[kind], guest);
	}
}

/* A node counts once, however many of the jobs are on it. */
static void count_nodes(counter_t *counter, bitstr_t *of_newcomer)
{
	if (counter->nodes)
		bit_and_not(counter->guest_nodes, counter->nodes);
	bit_and_not(counter->guest_nodes, of_newcomer);
	counter->guest_tres[TRES_ARRAY_NODE] =
		bit_set_count(counter->guest_nodes) + counter->awaited_nodes;
}

static void shift(counter_t *counters, int sign)
{
	for (counter_t *at = counters; at < counters + COUNTER_KINDS; at++) {
		if (!at->guests)
			continue;
		*at->jobs += sign * at->guests;
		for (int i = 0; i < slurmctld_tres_cnt; i++) {
			at->tres[i] += sign * at->guest_tres[i];
			if (at->run_seconds)
				at->run_seconds[i] +=
					sign * at->guest_run_seconds[i];
		}
	}
}

/* Returns what would hold the job up, as squeue's reason. */
static uint32_t ask_slurm(const attempt_t *attempt,
			  const allocation_t *allocation)
{
	job_record_t at_home = *attempt->job;
	uint64_t billing = allocation->tres[TRES_ARRAY_BILLING];
	bool runs;

	at_home.part_ptr = attempt->home->record;
	at_home.assoc_ptr = attempt->home_association;
	at_home.assoc_id = at_home.assoc_ptr->id;
	at_home.state_desc = NULL;
	allocation->tres[TRES_ARRAY_BILLING] =
		allocation_bill(allocation->tres, at_home.part_ptr);
	runs = acct_policy_job_runnable_pre_select(&at_home, true) &&
	       acct_policy_job_runnable_post_select(&at_home, allocation->tres,
						    true);
	allocation->tres[TRES_ARRAY_BILLING] = billing;
	xfree(at_home.state_desc);
	return runs ? WAIT_NO_REASON : at_home.state_reason;
}

static bool has_any_limit(const uint64_t *by_tres)
{
	for (int i = 0; i < slurmctld_tres_cnt; i++)
		if (by_tres[i] != INFINITE64)
			return true;
	return false;
}

/* Use that is never charged to a budget would never exhaust it. */
static uint32_t budget_escaped(const attempt_t *attempt)
{
	const slurmdb_assoc_rec_t *association = attempt->home_association;
	const slurmdb_qos_rec_t *qos = attempt->home->record->qos_ptr;

	if (qos && !is_under(attempt->job, qos)) {
		if (qos->grp_wall != INFINITE)
			return WAIT_QOS_GRP_WALL;
		if (has_any_limit(qos->grp_tres_mins_ctld))
			return WAIT_QOS_GRP_UNK_MIN;
	}
	if (!association->partition || association == attempt->job->assoc_ptr)
		return WAIT_NO_REASON;
	if (association->grp_wall != INFINITE)
		return WAIT_ASSOC_GRP_WALL;
	return has_any_limit(association->grp_tres_mins_ctld)
		       ? WAIT_ASSOC_GRP_UNK_MIN
		       : WAIT_NO_REASON;
}

static uint32_t obstacle_with_guests(const attempt_t *attempt,
				     const allocation_t *allocation,
				     counter_t *counters)
{
	uint32_t obstacle = budget_escaped(attempt);

	if (obstacle)
		return obstacle;
	find_counters(attempt, counters);
	count_guests(attempt, counters);
	for (counter_t *at = counters; at < counters + COUNTER_KINDS; at++) {
		if (!at->guests)
			continue;
		if (at->submitted + at->guests > at->most_submitted)
			return at->too_many;
		count_nodes(at, allocation->nodes);
	}
	shift(counters, 1);
	obstacle = ask_slurm(attempt, allocation);
	shift(counters, -1);
	return obstacle;
}

bool home_limits_allow(attempt_t *attempt, const allocation_t *allocation)
{
	assoc_mgr_lock_t locks = { .assoc = WRITE_LOCK,
				   .qos = WRITE_LOCK,
				   .tres = READ_LOCK };
	const slurmdb_assoc_rec_t *association = attempt->home_association;
	counter_t counters[COUNTER_KINDS] = { 0 };
	uint32_t obstacle;

	if (!(accounting_enforce & ACCOUNTING_ENFORCE_LIMITS) || !association ||
	    (!attempt->home->record->qos_ptr && !association->partition))
		return true;
	assoc_mgr_lock(&locks);
	obstacle = obstacle_with_guests(attempt, allocation, counters);
	assoc_mgr_unlock(&locks);
	for (int kind = 0; kind < COUNTER_KINDS; kind++) {
		xfree(counters[kind].guest_tres);
		xfree(counters[kind].guest_run_seconds);
		FREE_NULL_BITMAP(counters[kind].guest_nodes);
	}
	return !obstacle ||
	       attempt_refuse_limit(attempt, REASON_HOME_LIMIT, obstacle);
}
