#include "plugin/parity.h"

#include "plugin/standing.h"

static bool has_bit(bitstr_t *bits, uint32_t bit)
{
	return bits && bit < bit_size(bits) && bit_test(bits, bit);
}

bool parity_admits_qos(const part_record_t *partition, uint32_t qos_id)
{
	if (partition->allow_qos_bitstr)
		return has_bit(partition->allow_qos_bitstr, qos_id);
	return !has_bit(partition->deny_qos_bitstr, qos_id);
}

static unit_t unit_of(const request_t *request, const part_record_t *partition)
{
	uint32_t type = partition->cr_type ? partition->cr_type
					   : slurm_conf.select_type_param;

	if (request->whole_nodes)
		return UNIT_NODE;
	return type & CR_SOCKET ? UNIT_SOCKET : UNIT_CORE;
}

/* Whether the job asks for whole units, so that rounding up adds nothing. */
static bool fills(const attempt_t *attempt, unit_t unit, double unit_cpus)
{
	const request_t *request = &attempt->at_home;
	double cpus = attempt->job->details->min_cpus;

	if (request->spares_threads)
		return false;
	if (request->max_nodes == 1 || unit == UNIT_NODE)
		return fmod(cpus, unit_cpus) == 0 &&
		       cpus >= unit_cpus * request->min_nodes;
	return fmod(request->cpus_per_task, unit_cpus) == 0;
}

static double nodes_needed(const request_t *request, double node_cpus)
{
	return fmax(request->min_nodes,
		    ceil(request->total.cpus / fmax(node_cpus, 1)));
}

/* Memory and GPUs that are given per node follow the number of nodes. */
static reason_t parity_per_node(const attempt_t *attempt, const node_t *node)
{
	const request_t *request = &attempt->at_home;
	const partition_t *home = attempt->home;
	double at_home = nodes_needed(request, home->largest.cpus);
	double here = nodes_needed(request, node->size.cpus);

	if (request->whole_memory &&
	    here * node->memory < at_home * home->least_memory)
		return REASON_MEMORY;
	if (request->whole_memory && node->memory < home->least_memory)
		return REASON_MEMORY;
	if (!request->whole_memory && request->memory_per_cpu <= 0 &&
	    request->total.memory > 0 && here < at_home)
		return REASON_MEMORY;
	if (attempt->job->tres_per_node &&
	    here > nodes_needed(request, home->smallest.cpus))
		return REASON_MORE_CPUS;
	return REASON_NONE;
}

reason_t parity_of_node(const attempt_t *attempt, const node_t *node)
{
	const request_t *request = &attempt->at_home;
	const partition_t *home = attempt->home;
	unit_t at_home = unit_of(request, home->record);
	unit_t here = unit_of(&attempt->as_guest, attempt->receiver->record);
	uint16_t cpus = node->unit_cpus[here];

	if (cpus > home->most_unit[at_home] && !fills(attempt, here, cpus))
		return REASON_MORE_CPUS;
	if (here == UNIT_NODE && node->size.gpus > home->largest.gpus &&
	    request->whole_nodes)
		return REASON_MORE_CPUS;
	if (cpus < home->least_unit[at_home] &&
	    (request->whole_nodes ||
	     (request->memory_per_cpu > 0 &&
	      !fills(attempt, at_home, home->least_unit[at_home]))))
		return REASON_MEMORY;
	return parity_per_node(attempt, node);
}

/* By the CPUs asked for: parity_of_node() sees to rounding and whole nodes. */
static bool keeps_size(attempt_t *attempt)
{
	const request_t *guest = &attempt->as_guest, *home = &attempt->at_home;
	request_t like_home =
		request_of(attempt->layout, attempt->job, attempt->home);

	if (like_home.total.cpus > home->total.cpus ||
	    guest->per_node.cpus >
		    fmax(home->per_node.cpus, like_home.per_node.cpus))
		return attempt_refuse(
			attempt, REASON_MORE_CPUS, "cpus=%.0f home=%.0f",
			fmax(like_home.total.cpus, guest->total.cpus),
			home->total.cpus);
	/* Slurm rounds memory up to a whole MB when it spreads it over CPUs. */
	if (like_home.total.memory < home->total.memory - home->total.cpus ||
	    (home->whole_memory
		     ? !guest->whole_memory
		     : guest->per_node.memory < like_home.per_node.memory))
		return attempt_refuse(
			attempt, REASON_MEMORY, "memory=%.0fM home=%.0fM",
			fmin(like_home.total.memory, guest->total.memory),
			home->total.memory);
	return true;
}

/* A job that names no type of GPU is billed for the type that it gets. */
static void assume_dearest_gpus(uint64_t *tres, const part_record_t *partition,
				double gpus)
{
	static const char typed[] = "gres/gpu:";
	int dearest = -1;

	for (uint32_t i = 0; partition->billing_weights &&
			     partition->tres_cnt && i < g_tres_count;
	     i++) {
		if (xstrncmp(assoc_mgr_tres_name_array[i], typed,
			     strlen(typed)))
			continue;
		if (tres[i])
			return;
		if (partition->tres_cnt[i] &&
		    (dearest < 0 ||
		     partition->billing_weights[i] >
			     partition->billing_weights[dearest]))
			dearest = i;
	}
	if (dearest >= 0)
		tres[dearest] = gpus;
}

static double billing_rate(const job_record_t *job, const request_t *request,
			   const partition_t *partition, double cpus)
{
	assoc_mgr_lock_t locks = { .tres = READ_LOCK };
	char gpu_name[] = "gres/gpu";
	double gpus = request->whole_nodes
			      ? partition->largest.gpus * request->min_nodes
			      : request->total.gpus;
	uint64_t *tres;
	double rate;

	assoc_mgr_lock(&locks);
	tres = xcalloc(MAX(g_tres_count, (uint32_t) slurmctld_tres_cnt),
		       sizeof(*tres));
	memcpy(tres, job->tres_req_cnt, slurmctld_tres_cnt * sizeof(*tres));
	tres[TRES_ARRAY_CPU] = cpus;
	if (request->whole_memory)
		tres[TRES_ARRAY_MEM] =
			partition->largest.memory * request->min_nodes;
	else if (request->total.memory > 0)
		tres[TRES_ARRAY_MEM] = request->memory_per_cpu > 0
					       ? request->memory_per_cpu * cpus
					       : request->total.memory;
	for (uint32_t i = 0; i < g_tres_count; i++)
		if (!xstrcmp(assoc_mgr_tres_name_array[i], gpu_name))
			tres[i] = gpus;
	assume_dearest_gpus(tres, partition->record, gpus);
	rate = assoc_mgr_tres_weighted(tres, partition->record->billing_weights,
				       slurm_conf.priority_flags, true);
	assoc_mgr_unlock(&locks);
	xfree(tres);
	return rate;
}

static bool keeps_rate(attempt_t *attempt)
{
	double cpus = attempt->at_home.total.cpus;
	double at_home, as_guest;

	if (attempt->allow & ALLOW_DEARER)
		return true;
	at_home = billing_rate(attempt->job, &attempt->at_home, attempt->home,
			       cpus);
	as_guest = billing_rate(attempt->job, &attempt->as_guest,
				attempt->receiver, cpus);
	/* The margin is for memory that Slurm rounded. */
	return as_guest <= at_home * 1.001 ||
	       attempt_refuse(attempt, REASON_DEARER, "billing=%g home=%g",
			      as_guest, at_home);
}

static bool has_preempting_qos(const part_record_t *partition,
			       const slurmdb_qos_rec_t *victim)
{
	assoc_mgr_lock_t locks = { .qos = READ_LOCK };
	slurmdb_qos_rec_t *qos;
	bool found = false;

	if (!victim)
		return false;
	assoc_mgr_lock(&locks);
	list_each (qos, assoc_mgr_qos_list) {
		bool preempts = qos == victim ? (qos->preempt_mode |
						 slurm_conf.preempt_mode) &
							PREEMPT_MODE_WITHIN
					      : has_bit(qos->preempt_bitstr,
							victim->id);

		found |= preempts && parity_admits_qos(partition, qos->id);
	}
	assoc_mgr_unlock(&locks);
	return found;
}

/* What preemption would do to the job in a partition, if anything can preempt
 * it. */
static uint16_t preemption_in(const attempt_t *attempt,
			      const partition_t *partition)
{
	bool by_tier =
		!xstrcmp(slurm_conf.preempt_type, "preempt/partition_prio");
	job_record_t there = *attempt->job;

	if (!slurm_preemption_enabled())
		return PREEMPT_MODE_OFF;
	there.part_ptr = partition->record;
	array_each (index, partition->overlaps) {
		const partition_t *other = &attempt->layout->partitions[*index];

		if (by_tier ? other->tier > partition->tier
			    : has_preempting_qos(other->record, there.qos_ptr))
			return slurm_job_preempt_mode(&there) &
			       (PREEMPT_MODE_SUSPEND | PREEMPT_MODE_REQUEUE |
				PREEMPT_MODE_CANCEL);
	}
	return PREEMPT_MODE_OFF;
}

static bool forces_sharing(const partition_t *partition)
{
	uint16_t share = partition->record->max_share;

	return (share & SHARED_FORCE) && (share & ~SHARED_FORCE) > 1;
}

static bool keeps_safety(attempt_t *attempt)
{
	uint16_t risk;

	if (attempt->allow & ALLOW_PREEMPTIBLE)
		return true;
	if (forces_sharing(attempt->receiver) && !forces_sharing(attempt->home))
		return attempt_refuse(attempt, REASON_PREEMPTIBLE,
				      "oversubscribe=force");
	risk = preemption_in(attempt, attempt->receiver);
	return risk == PREEMPT_MODE_OFF ||
	       risk == preemption_in(attempt, attempt->home) ||
	       attempt_refuse(attempt, REASON_PREEMPTIBLE, NULL);
}

/* Splitting such an array turns the partition's defaults into its requests. */
static bool keeps_remainder(attempt_t *attempt)
{
	const request_t *guest = &attempt->as_guest, *home = &attempt->at_home;

	if (!is_array_remainder(attempt->job) || !guest->whole_nodes ||
	    guest->total.gpus <= 0 || home->whole_memory)
		return true;
	return (guest->per_node.cpus == home->per_node.cpus &&
		guest->per_node.memory == home->per_node.memory) ||
	       attempt_refuse(attempt, REASON_MEMORY, NULL);
}

bool parity_holds(attempt_t *attempt)
{
	return keeps_size(attempt) && keeps_remainder(attempt) &&
	       keeps_rate(attempt) && keeps_safety(attempt);
}
