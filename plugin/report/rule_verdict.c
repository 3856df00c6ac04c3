#include "plugin/report/rule_verdict.h"

reason_t rule_verdict_reason(const cluster_t *cluster, const move_t *move,
			     reason_t reason)
{
	if (reason == REASON_ABOVE_T1 && move->job->need.gpus > 0 &&
	    cluster->layout.partitions[move->to].largest.gpus <= 0)
		return REASON_FEATURES;
	return move->job->pinned ? cluster_job(cluster, move->job->id)->stay
				 : reason;
}

verdict_t rule_verdict(const cluster_t *cluster, const move_t *move,
		       reason_t reason)
{
	int index = move->to < 0 ? move->from : move->to;
	const partition_view_t *view = &cluster->views[index];
	const partition_settings_t *settings = cluster_settings(cluster, index);
	verdict_t verdict = { .reason = rule_verdict_reason(cluster, move,
							    reason) };
	char *detail = verdict.detail + 1;
	size_t size = sizeof(verdict.detail) - 1;
	char limit[SECONDS_TEXT];

	if (verdict.reason == REASON_BELOW_T2)
		snprintf(detail, size, "level=%.0f%% t2=%.0f%%",
			 100 * rule_level(view),
			 100 * rule_t2_for(cluster->config.settings,
					   cluster->views, cluster->now, move));
	else if (verdict.reason == REASON_ABOVE_T1 ||
		 verdict.reason == REASON_MAX_LEND)
		rule_room_detail(settings, view, move->job->need, detail, size);
	else if (verdict.reason == REASON_GUEST_TIME)
		snprintf(detail, size, "limit=%s max=%.0fs",
			 spell_seconds(limit, move->job->limit),
			 settings->max_guest_time);
	else if (verdict.reason == REASON_NOT_NEIGHBOUR)
		snprintf(detail, size, "v=%d",
			 cluster->views[move->from].knobs.neighbours);
	if (*detail)
		verdict.detail[0] = ' ';
	return verdict;
}
