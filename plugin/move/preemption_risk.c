#include "plugin/move/preemption_risk.h"

#include "model/preemption.h"
#include "plugin/plan/suited_nodes.h"
#include "plugin/scan/partition_options.h"

/* The jobs of one partition, or with preempt/qos, those of one QOS in it. */
typedef struct {
	const partition_t *partition;
	const slurmdb_qos_rec_t *qos;
} preemptor_t;

typedef struct {
	ARRAY(preemptor_t) preemptors;
	fate_t fate;
} danger_t;

static bool preempts(const slurmdb_qos_rec_t *qos,
		     const slurmdb_qos_rec_t *victim)
{
	if (qos == victim)
		return (qos->preempt_mode | slurm_conf.preempt_mode) &
		       PREEMPT_MODE_WITHIN;
	return has_bit(qos->preempt_bitstr, victim->id);
}

static void add_preempting_qos(danger_t *danger, const partition_t *partition,
			       const slurmdb_qos_rec_t *victim)
{
	assoc_mgr_lock_t locks = { .qos = READ_LOCK };
	slurmdb_qos_rec_t *qos;

	assoc_mgr_lock(&locks);
	list_each (qos, assoc_mgr_qos_list)
		if (preempts(qos, victim) &&
		    partition_admits_qos(partition->record, qos->id))
			*array_push(danger->preemptors) =
				(preemptor_t){ partition, qos };
	assoc_mgr_unlock(&locks);
}

static fate_t fate_in(const job_record_t *job, const partition_t *partition)
{
	job_record_t there = *job;
	uint16_t mode;

	there.part_ptr = partition->record;
	mode = slurm_job_preempt_mode(&there);
	if (mode & PREEMPT_MODE_SUSPEND)
		return FATE_SUSPENDED;
	if (mode & PREEMPT_MODE_REQUEUE)
		return job_can_requeue(job) ? FATE_REQUEUED : FATE_KILLED;
	return mode & PREEMPT_MODE_CANCEL ? FATE_KILLED : FATE_SPARED;
}

/* What only root can do is the admin's own doing, and counts nowhere. */
static danger_t danger_in(const attempt_t *attempt,
			  const partition_t *partition)
{
	bool by_tier =
		!xstrcmp(slurm_conf.preempt_type, "preempt/partition_prio");
	const job_record_t *job = attempt->job;
	danger_t danger = { .fate = slurm_preemption_enabled()
					    ? fate_in(job, partition)
					    : FATE_SPARED };

	if (danger.fate == FATE_SPARED)
		return danger;
	array_each (index, partition->overlaps) {
		const partition_t *other = &attempt->layout->partitions[*index];

		if (other->record->flags & PART_FLAG_ROOT_ONLY)
			continue;
		if (by_tier && other->tier > partition->tier)
			*array_push(danger.preemptors) =
				(preemptor_t){ other, NULL };
		else if (!by_tier && job->qos_ptr)
			add_preempting_qos(&danger, other, job->qos_ptr);
	}
	if (!danger.preemptors.count)
		danger.fate = FATE_SPARED;
	return danger;
}

/* Home is no more dangerous for a partition that cannot reach the job there. */
static void keep_real_preemptors(const attempt_t *attempt, danger_t *at_home)
{
	bitstr_t *suited = at_home->preemptors.count
				   ? nodes_suited(attempt->job, attempt->home,
						  FEATURES_ANY)
				   : NULL;
	bitstr_t *required = attempt->job->details->req_node_bitmap;
	size_t kept = 0;

	array_each (preemptor, at_home->preemptors) {
		const partition_t *partition = preemptor->partition;

		if (suited && partition->record->state_up == PARTITION_UP &&
		    !(partition->record->flags & PART_FLAG_REQ_RESV) &&
		    bit_overlap_any(required ? required : suited,
				    partition->bitmap))
			at_home->preemptors.items[kept++] = *preemptor;
	}
	at_home->preemptors.count = kept;
	if (!kept)
		at_home->fate = FATE_SPARED;
	FREE_NULL_BITMAP(suited);
}

static access_t access_of(const preemptor_t *preemptor)
{
	const part_record_t *record = preemptor->partition->record;

	return (access_t){ record->allow_groups, record->allow_accounts,
			   record->deny_accounts,
			   preemptor->qos ? NULL : record->allow_qos,
			   preemptor->qos ? NULL : record->deny_qos };
}

static bool is_among(const preemptor_t *preemptor, const danger_t *danger)
{
	access_t narrow = access_of(preemptor);

	array_each (known, danger->preemptors) {
		access_t wide = access_of(known);

		if (known->qos == preemptor->qos &&
		    access_covers(&wide, &narrow))
			return true;
	}
	return false;
}

static bool is_no_worse(const danger_t *there, const danger_t *at_home)
{
	array_each (preemptor, there->preemptors)
		if (!is_among(preemptor, at_home))
			return false;
	return fate_is_no_worse(there->fate, at_home->fate);
}

/* Those that any user of the receiver could have back, by another partition. */
static bitstr_t *reclaimable_nodes(const danger_t *danger,
				   const partition_t *receiver)
{
	access_t users = access_of(&(preemptor_t){ receiver, NULL });
	bitstr_t *nodes = bit_alloc(node_record_count);

	array_each (preemptor, danger->preemptors) {
		access_t access = access_of(preemptor);

		if (preemptor->partition->record->state_up == PARTITION_UP &&
		    access_covers(&access, &users))
			bit_or(nodes, preemptor->partition->bitmap);
	}
	return nodes;
}

bool preemption_risk_is_no_worse(attempt_t *attempt)
{
	bool is_allowed = attempt->allow & ALLOW_PREEMPTIBLE;
	danger_t there, at_home;
	bool passes;

	if (!is_allowed &&
	    partition_forces_sharing(attempt->receiver->record) &&
	    !partition_forces_sharing(attempt->home->record))
		return attempt_refuse(attempt, REASON_PREEMPTIBLE,
				      "oversubscribe=force");
	there = danger_in(attempt, attempt->receiver);
	at_home = danger_in(attempt, attempt->home);
	keep_real_preemptors(attempt, &at_home);
	passes = is_no_worse(&there, &at_home) ||
		 (is_allowed && there.fate != FATE_KILLED);
	if (!passes)
		attempt_refuse(attempt, REASON_PREEMPTIBLE,
			       there.fate == FATE_KILLED ? "fate=killed"
							 : NULL);
	/* A suspended job keeps its memory. */
	else if (there.fate == FATE_REQUEUED || there.fate == FATE_KILLED)
		attempt->preemptible =
			reclaimable_nodes(&there, attempt->receiver);
	xfree(there.preemptors.items);
	xfree(at_home.preemptors.items);
	return passes;
}
