#include "model/preemption.h"

#include "model/partition_rules.h"

fate_t fate_of_mode(uint16_t mode, bool can_requeue)
{
	if (mode & CONF_PREEMPT_SUSPEND)
		return FATE_SUSPENDED;
	if (mode & CONF_PREEMPT_REQUEUE)
		return can_requeue ? FATE_REQUEUED : FATE_KILLED;
	return mode & CONF_PREEMPT_CANCEL ? FATE_KILLED : FATE_SPARED;
}

static bool is_among(const preemptor_t *preemptor, const danger_t *danger)
{
	for (size_t i = 0; i < danger->preemptors.count; i++) {
		const preemptor_t *known = &danger->preemptors.items[i];

		if (known->qos == preemptor->qos &&
		    access_covers(&known->access, &preemptor->access))
			return true;
	}
	return false;
}

static bool is_no_worse(const danger_t *there, const danger_t *at_home)
{
	for (size_t i = 0; i < there->preemptors.count; i++)
		if (!is_among(&there->preemptors.items[i], at_home))
			return false;
	return fate_is_no_worse(there->fate, at_home->fate);
}

risk_t risk_of_move(const danger_t *at_home, const danger_t *there,
		    bool is_allowed)
{
	if (!is_allowed && there->forces_sharing && !at_home->forces_sharing)
		return RISK_TIME_SLICED;
	if (is_no_worse(there, at_home))
		return RISK_NONE;
	if (there->fate == FATE_KILLED)
		return RISK_KILLED;
	return is_allowed ? RISK_ALLOWED : RISK_PREEMPTED;
}
