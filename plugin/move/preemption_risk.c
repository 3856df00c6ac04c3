#include "plugin/move/preemption_risk.h"

#include "model/preemption.h"
#include "plugin/plan/suited_nodes.h"
#include "plugin/scan/guest_home.h"
#include "plugin/scan/partition_options.h"
#include "plugin/scan/preemption_order.h"

/* A QOS that preempts is one that the partition admits, so its lists go. */
static preemptor_t preemptor_of(const layout_t *layout, int partition,
				const slurmdb_qos_rec_t *qos)
{
	const part_record_t *record = layout->partitions[partition].record;

	return (preemptor_t){
		.access = { record->allow_groups, record->allow_accounts,
			    record->deny_accounts,
			    qos ? NULL : record->allow_qos,
			    qos ? NULL : record->deny_qos },
		.qos = qos ? qos->id : 0,
		.partition = partition,
	};
}

static bool preempts(const slurmdb_qos_rec_t *qos,
		     const slurmdb_qos_rec_t *victim)
{
	if (qos == victim)
		return (qos->preempt_mode | slurm_conf.preempt_mode) &
		       PREEMPT_MODE_WITHIN;
	return has_bit(qos->preempt_bitstr, victim->id);
}

static void add_preempting_qos(danger_t *danger, const layout_t *layout,
			       int partition, const slurmdb_qos_rec_t *victim)
{
	assoc_mgr_lock_t locks = { .qos = READ_LOCK };
	slurmdb_qos_rec_t *qos;

	assoc_mgr_lock(&locks);
	list_each (qos, assoc_mgr_qos_list)
		if (preempts(qos, victim) &&
		    partition_admits_qos(layout->partitions[partition].record,
					 qos->id))
			*array_push(danger->preemptors) =
				preemptor_of(layout, partition, qos);
	assoc_mgr_unlock(&locks);
}

static danger_t danger_in(const attempt_t *attempt,
			  const partition_t *partition)
{
	bool by_tier = preemption_is_by_tier();
	const job_record_t *job = attempt->job;
	const layout_t *layout = attempt->layout;
	danger_t danger = { .fate = fate_in(job, partition),
			    .forces_sharing = oversubscribe_is_forced(
				    partition->record->max_share) };

	if (danger.fate == FATE_SPARED)
		return danger;
	array_each (index, partition->overlaps) {
		const partition_t *other = &layout->partitions[*index];
		bool is_root_only = other->record->flags & PART_FLAG_ROOT_ONLY;

		if (by_tier &&
		    tier_preempts(other->tier, is_root_only, partition->tier))
			*array_push(danger.preemptors) =
				preemptor_of(layout, *index, NULL);
		else if (!by_tier && !is_root_only && job->qos_ptr)
			add_preempting_qos(&danger, layout, *index,
					   job->qos_ptr);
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
		const partition_t *partition =
			&attempt->layout->partitions[preemptor->partition];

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

/* Those that any user of the receiver could have back, by another partition. */
static bitstr_t *reclaimable_nodes(const attempt_t *attempt,
				   const danger_t *danger)
{
	access_t users =
		preemptor_of(attempt->layout, attempt->to, NULL).access;
	bitstr_t *nodes = bit_alloc(node_record_count);

	array_each (preemptor, danger->preemptors) {
		const partition_t *partition =
			&attempt->layout->partitions[preemptor->partition];

		if (partition->record->state_up == PARTITION_UP &&
		    access_covers(&preemptor->access, &users))
			bit_or(nodes, partition->bitmap);
	}
	return nodes;
}

static bool accept_risk(attempt_t *attempt, risk_t risk)
{
	long recalls = guest_number(attempt->job, RECALLS_VARIABLE);

	if (risk == RISK_NONE || risk == RISK_ALLOWED)
		return true;
	if (risk == RISK_TIME_SLICED)
		return attempt_refuse(attempt, REASON_PREEMPTIBLE,
				      "oversubscribe=force");
	if (risk != RISK_KILLED && recalls)
		return attempt_refuse(attempt, REASON_PREEMPTIBLE,
				      "recalls=%ld", recalls);
	return attempt_refuse(attempt, REASON_PREEMPTIBLE,
			      risk == RISK_KILLED ? "fate=killed" : NULL);
}

bool preemption_risk_is_no_worse(attempt_t *attempt)
{
	danger_t there = danger_in(attempt, attempt->receiver);
	danger_t at_home = danger_in(attempt, attempt->home);
	bool passes;

	keep_real_preemptors(attempt, &at_home);
	passes = accept_risk(attempt,
			     risk_of_move(&at_home, &there,
					  attempt->allow & ALLOW_PREEMPTIBLE));
	/* A suspended job keeps its memory. */
	if (passes &&
	    (there.fate == FATE_REQUEUED || there.fate == FATE_KILLED))
		attempt->preemptible = reclaimable_nodes(attempt, &there);
	xfree(there.preemptors.items);
	xfree(at_home.preemptors.items);
	return passes;
}
