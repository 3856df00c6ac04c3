#include "plugin/move/home_defaults.h"

#include "plugin/move/gres_count.h"
#include "plugin/scan/partition_options.h"

static bool refuse_time(attempt_t *attempt, const char *key, uint32_t minutes,
			uint32_t most)
{
	char wanted[32], allowed[32];

	mins2time_str(minutes, wanted, sizeof(wanted));
	mins2time_str(most, allowed, sizeof(allowed));
	return attempt_refuse(attempt, REASON_TIME_LIMIT, "%s=%s max=%s", key,
			      wanted, allowed);
}

static bool keep_time_limit(attempt_t *attempt)
{
	job_record_t *job = attempt->job;
	const part_record_t *home = attempt->home->record;
	const part_record_t *receiver = attempt->receiver->record;
	time_t now = time(NULL);

	job->time_limit = job_minutes(job, home);
	/* Slurm would shorten a limit of its own, and not check an admin's. */
	job->limit_set.time = 0;
	attempt->end = earlier(now + attempt->at_home.limit +
				       partition_overrun(receiver),
			       NEVER);
	if (job->deadline && job->deadline != NO_VAL &&
	    now + attempt->at_home.limit > job->deadline)
		return attempt_refuse(attempt, REASON_DEADLINE, NULL);
	if (job->time_limit > receiver->max_time &&
	    !(job->qos_ptr && (job->qos_ptr->flags & QOS_FLAG_PART_TIME_LIMIT)))
		return refuse_time(attempt, "limit", job->time_limit,
				   receiver->max_time);
	if (job->time_limit != INFINITE &&
	    partition_overtime(home) > partition_overtime(receiver))
		return refuse_time(attempt, "overtime",
				   partition_overtime(home),
				   partition_overtime(receiver));
	return true;
}

static bool keep_other_users_off(job_details_t *details)
{
	uint8_t whole_node = compat_with_other_users_off(details->whole_node);

	if (whole_node)
		details->whole_node = whole_node;
	return whole_node;
}

static bool keep_isolation(attempt_t *attempt)
{
	uint32_t home = attempt->home->record->flags;

	if (attempt->at_home.whole_nodes)
		record_want_whole_nodes(attempt->job);
	/* No level or limit would count the rest of its switches. */
	if (((home | attempt->receiver->record->flags) &
	     PART_FLAG_EXCLUSIVE_TOPO) ||
	    ((home & PART_FLAG_EXCLUSIVE_USER) &&
	     !keep_other_users_off(attempt->job->details)))
		return attempt_refuse(attempt, REASON_ISOLATION, NULL);
	return true;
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
	switch (attempt->way == WAY_START ? check_with_memory_of_home(job)
					  : job_limits_check(&job, false)) {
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

/* In a partition of MaxNodes=1, "-n 8" means eight CPUs that share memory. */
static void keep_node_limit(const attempt_t *attempt)
{
	if (attempt->at_home.max_nodes != ANY_NODE_COUNT)
		attempt->job->details->max_nodes = attempt->at_home.max_nodes;
}

static void keep_cpus_per_gpu(job_details_t *details, gres_job_state_t *gpus,
			      uint64_t cpus)
{
	/* A count of tasks per GPU outranks a default, but not a request. */
	if (!gpus->cpus_per_gres &&
	    (!gpus->ntasks_per_gres || gpus->ntasks_per_gres == NO_VAL16))
		gpus->cpus_per_gres = cpus;
	details->cpus_per_task =
		MAX(details->cpus_per_task, gpus->gres_per_task * cpus);
	/* Slurm then leaves the receiver's default aside. */
	if (details->orig_cpus_per_task == NO_VAL16)
		details->orig_cpus_per_task = details->cpus_per_task;
}

static void keep_defaults_per_gpu(const attempt_t *attempt)
{
	const quote_t *quote = &attempt->quote;
	job_record_t *job = attempt->job;
	gres_state_t *gres;

	list_each (gres, job->gres_list_req) {
		gres_job_state_t *gpus = gres->gres_data;

		if (gres->plugin_id != attempt->layout->gpu_id)
			continue;
		gpus->def_cpus_per_gres = gpus->def_mem_per_gres = 0;
		keep_cpus_per_gpu(job->details, gpus, quote->cpus_per_gpu);
		if (!gpus->mem_per_gres && !(job->bit_flags & JOB_MEM_SET))
			gpus->mem_per_gres = quote->memory_per_gpu;
		if (!gpus->mem_per_gres && attempt->layout->schedules_memory)
			job->bit_flags |= JOB_MEM_SET;
	}
}

static bool differ_per_gpu(const attempt_t *attempt, uint16_t type)
{
	return attempt->job->gres_list_req &&
	       partition_gpu_default(attempt->home->record, type) !=
		       partition_gpu_default(attempt->receiver->record, type);
}

/*
 * Slurm starts a job that queues twice, so only its time can be imposed. And
 * some options of a partition stick to a job that was merely tried there.
 */
static bool are_kept_unaided(attempt_t *attempt)
{
	const part_record_t *home = attempt->home->record;
	const part_record_t *receiver = attempt->receiver->record;
	uint32_t flags = home->flags | receiver->flags;

	if (!home->max_share != !receiver->max_share ||
	    oversubscribe_is_forced(home->max_share) !=
		    oversubscribe_is_forced(receiver->max_share) ||
	    (home->flags & ~receiver->flags & PART_FLAG_EXCLUSIVE_USER) ||
	    (flags & PART_FLAG_EXCLUSIVE_TOPO))
		return attempt_refuse(attempt, REASON_ISOLATION, NULL);
	if (differ_per_gpu(attempt, JOB_DEF_MEM_PER_GPU))
		return attempt_refuse(attempt, REASON_MEMORY, NULL);
	if (differ_per_gpu(attempt, JOB_DEF_CPU_PER_GPU))
		return attempt_refuse(attempt, REASON_MORE_CPUS, NULL);
	if (job_request(attempt->layout, attempt->job, attempt->receiver)
		    .max_nodes > attempt->at_home.max_nodes)
		return attempt_refuse(attempt, REASON_SIZE, "max_nodes=%u",
				      attempt->at_home.max_nodes);
	return keep_time_limit(attempt) && fits_partition(attempt);
}

bool home_defaults_impose(attempt_t *attempt)
{
	if (attempt->way != WAY_START)
		return are_kept_unaided(attempt);
	if (!keep_isolation(attempt) || !keep_time_limit(attempt) ||
	    !fits_partition(attempt))
		return false;
	keep_node_limit(attempt);
	keep_defaults_per_gpu(attempt);
	return true;
}

static void lift_defaults_per_gpu(const attempt_t *attempt,
				  const saved_job_t *saved)
{
	const gres_job_state_t *own =
		gres_first_gpus(attempt->layout, &saved->job);
	job_record_t *job = attempt->job;
	gres_state_t *gres;

	if (!own)
		return;
	list_each (gres, job->gres_list_req) {
		gres_job_state_t *gpus = gres->gres_data;

		if (gres->plugin_id != attempt->layout->gpu_id)
			continue;
		gpus->cpus_per_gres = own->cpus_per_gres;
		gpus->mem_per_gres = own->mem_per_gres;
		gpus->def_cpus_per_gres = own->def_cpus_per_gres;
		gpus->def_mem_per_gres = own->def_mem_per_gres;
	}
	FREE_NULL_LIST(job->gres_list_req_accum);
	record_set_string(&job->cpus_per_tres, saved->job.cpus_per_tres);
	record_set_string(&job->mem_per_tres, saved->job.mem_per_tres);
}

void home_defaults_lift(const attempt_t *attempt, const saved_job_t *saved)
{
	const uint64_t imposed = JOB_MEM_SET | USE_MIN_NODES;
	job_record_t *job = attempt->job;

	/* So that a requeue forgets a limit that the user did not give. */
	job->limit_set.time =
		saved->job.time_limit == NO_VAL ? 1 : saved->job.limit_set.time;
	job->bit_flags =
		(job->bit_flags & ~imposed) | (saved->job.bit_flags & imposed);
	job->details->max_nodes = saved->details.max_nodes;
	job->details->orig_cpus_per_task = saved->details.orig_cpus_per_task;
	lift_defaults_per_gpu(attempt, saved);
}
