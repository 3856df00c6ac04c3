#include "plugin/scan/preemption_order.h"

#include "plugin/scan/job_request.h"
#include "plugin/scan/partition_options.h"

static assoc_mgr_lock_t qos_lock = { .qos = READ_LOCK };

rank_t rank_in(const job_record_t *job, const partition_t *partition)
{
	return preemption_is_by_tier() ? (rank_t){ .tier = partition->tier }
				       : (rank_t){ .qos = job->qos_ptr };
}

bool outranks(rank_t preemptor, rank_t victim)
{
	bool preempts;

	if (!preemptor.qos || !victim.qos || preemptor.qos == victim.qos)
		return preemptor.tier > victim.tier;
	assoc_mgr_lock(&qos_lock);
	preempts = has_bit(preemptor.qos->preempt_bitstr, victim.qos->id);
	assoc_mgr_unlock(&qos_lock);
	return preempts;
}

fate_t fate_in(const job_record_t *job, const partition_t *partition)
{
	job_record_t there;

	/* Slurm would note down the answer for a heterogeneous job. */
	if (!slurm_preemption_enabled() || job->het_job_id)
		return FATE_SPARED;
	there = *job;
	there.part_ptr = partition->record;
	return fate_of_mode(slurm_job_preempt_mode(&there),
			    job_can_requeue(job));
}

bool yields_at_once(const job_record_t *job, const partition_t *partition)
{
	fate_t fate = fate_in(job, partition);
	job_record_t there = *job;
	time_t exempt;

	/* A suspended job keeps its memory. */
	if ((fate != FATE_REQUEUED && fate != FATE_KILLED) ||
	    xstrcasestr(COMPAT_PREEMPT_PARAMS, "min_exempt_priority"))
		return false;
	there.part_ptr = partition->record;
	there.start_time = 0;
	assoc_mgr_lock(&qos_lock);
	exempt = acct_policy_get_preemptable_time(&there);
	assoc_mgr_unlock(&qos_lock);
	return !exempt;
}

static bool admits_preemptor_of(const partition_t *partition,
				const slurmdb_qos_rec_t *victim)
{
	const slurmdb_qos_rec_t *qos;
	bool admits = false;

	assoc_mgr_lock(&qos_lock);
	list_each (qos, assoc_mgr_qos_list)
		admits |= has_bit(qos->preempt_bitstr, victim->id) &&
			  partition_admits_qos(partition->record, qos->id);
	assoc_mgr_unlock(&qos_lock);
	return admits;
}

bool could_be_preempted_from(const partition_t *from, const job_record_t *job,
			     const partition_t *partition)
{
	bool is_outranked =
		preemption_is_by_tier()
			? from->tier > partition->tier
			: job->qos_ptr &&
				  admits_preemptor_of(from, job->qos_ptr);

	return is_outranked && fate_in(job, partition) != FATE_SPARED;
}

static uint16_t mode_of(const partition_t *partition)
{
	uint16_t mode = partition->record->preempt_mode;

	return (mode == NO_VAL16 ? slurm_conf.preempt_mode : mode) &
	       ~PREEMPT_MODE_GANG;
}

bool could_preempt_in(const job_record_t *job, const partition_t *from,
		      const partition_t *other)
{
	const slurmdb_qos_rec_t *qos = job->qos_ptr;
	bool preempts;

	if (preemption_is_by_tier())
		return from->tier > other->tier && mode_of(other);
	if (!slurm_preemption_enabled() || !qos)
		return false;
	assoc_mgr_lock(&qos_lock);
	preempts = (qos->preempt_bitstr && bit_ffs(qos->preempt_bitstr) >= 0) ||
		   ((qos->preempt_mode | slurm_conf.preempt_mode) &
		    PREEMPT_MODE_WITHIN);
	assoc_mgr_unlock(&qos_lock);
	return preempts;
}

bool could_recall_from(const partition_t *owner, const partition_t *door)
{
	if (!preemption_is_by_tier())
		return slurm_preemption_enabled();
	return owner->tier > door->tier &&
	       (mode_of(door) & (PREEMPT_MODE_REQUEUE | PREEMPT_MODE_CANCEL));
}
