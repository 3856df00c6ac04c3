#include "plugin/move/allocation_tests.h"

#include "plugin/move/access_and_limits.h"
#include "plugin/move/home_limits.h"
#include "plugin/move/idle_gpus.h"
#include "plugin/move/shared_limits.h"

bool allocation_is_no_worse(attempt_t *attempt, const allocation_t *allocation)
{
	const guest_share_t guest = {
		{ allocation->cpus, allocation->memory, allocation->gpus },
		allocation->billing,
		allocation->node_count,
		allocation->threads,
	};
	worse_off_t worse = worse_off(&attempt->at_home, &attempt->quote.range,
				      &guest, attempt->allow & ALLOW_DEARER);
	char detail[sizeof(attempt->verdict.detail)];

	if (!worse.reason)
		return true;
	worse_off_detail(worse, detail, sizeof(detail));
	return attempt_refuse(attempt, worse.reason, "%s", detail);
}

static bool leaves_room(attempt_t *attempt, const allocation_t *allocation)
{
	const partition_view_t *view = &attempt->view;
	const partition_settings_t *lender =
		cluster_settings(attempt->cluster, attempt->to);
	reason_t reason =
		attempt->way == WAY_START
			? rule_room_objection(lender, view, allocation->held)
			: rule_queue_objection(lender, view, allocation->held,
					       attempt->way);
	char detail[sizeof(attempt->verdict.detail)];

	if (!reason)
		return true;
	rule_room_detail(lender, view, allocation->held, detail,
			 sizeof(detail));
	return attempt_refuse(attempt, reason, "%s", detail);
}

bool allocation_is_acceptable(attempt_t *attempt,
			      const allocation_t *allocation)
{
	return allocation_is_no_worse(attempt, allocation) &&
	       leaves_room(attempt, allocation) &&
	       idle_gpus_are_spared(attempt, allocation) &&
	       limits_admit_allocation(attempt, allocation) &&
	       home_limits_allow(attempt, allocation) &&
	       (attempt->way == WAY_PATIENCE ||
		shared_limits_are_spared(attempt, allocation));
}
