#include "plugin/report/obstacles.h"

#include "plugin/move/try_move.h"
#include "plugin/report/rule_verdict.h"

typedef struct {
	obstacles_t *found;
	modules_t *modules;
	lock_slice_t *slice;
	const cached_job_t *entry;
	obstacle_search_t search;
} inquiry_t;

static void hear_rule(void *context, const move_t *move, reason_t reason)
{
	const inquiry_t *inquiry = context;
	obstacles_t *found = inquiry->found;
	verdict_t verdict;

	if (move->job != found->waiting)
		return;
	verdict = rule_verdict(&inquiry->modules->cluster, move, reason);
	if (move->to < 0)
		found->stay = verdict;
	else
		*array_push(found->routes) =
			(route_verdict_t){ *move, verdict };
}

/* A job may name several partitions, and each has its routes. */
static void ask_rule(inquiry_t *inquiry)
{
	const cluster_t *cluster = &inquiry->modules->cluster;
	uint32_t index = inquiry->entry - cluster->jobs.entries.items;
	obstacles_t *found = inquiry->found;

	for (int home = 0; home < cluster->layout.partition_count; home++) {
		const partition_view_t *view = &cluster->views[home];

		for (size_t i = 0;
		     i < MIN(view->queue_length, inquiry->search.depth); i++) {
			if (view->queue[i].id != index || view->queue[i].pinned)
				continue;
			found->home = home;
			found->waiting = &view->queue[i];
			rule_explain(cluster->config.rule, cluster->views,
				     cluster->now, home, i + 1, hear_rule,
				     inquiry);
		}
	}
	if (!found->waiting)
		found->stay.reason = REASON_WOULD_MOVE;
	else if (found->routes.count)
		found->stay.reason = REASON_NONE;
}

static verdict_t ask_host(const inquiry_t *inquiry, const move_t *move,
			  try_depth_t depth)
{
	const cluster_t *cluster = inquiry->slice->cluster;
	refusals_t *refusals = inquiry->search.refusals;
	uint64_t key = refusals_key(cluster, move) + (depth == TRY_LASTING);
	const verdict_t *known =
		refusals ? refusals_find(refusals, cluster, key, move->to)
			 : NULL;
	attempt_t attempt;

	if (known)
		return *known;
	try_move(inquiry->slice, inquiry->modules->quotes, move, depth,
		 &attempt);
	if (refusals && (attempt.verdict.reason || depth == TRY_LASTING))
		refusals_add(refusals, cluster, key, move->to,
			     &attempt.verdict);
	return attempt.verdict;
}

static verdict_t try_route(const inquiry_t *inquiry, move_t move)
{
	const cluster_t *cluster = inquiry->slice->cluster;
	const partition_t *partitions = cluster->layout.partitions;
	time_t closed = route_stats_closed_for(
		&inquiry->modules->routes, &partitions[move.from],
		&partitions[move.to], inquiry->entry->user, cluster->now);
	verdict_t verdict = { .reason = REASON_ROUTE_CLOSED };

	if (closed) {
		snprintf(verdict.detail, sizeof(verdict.detail), " for=%lds",
			 (long) closed);
		return verdict;
	}
	verdict = ask_host(inquiry, &move, TRY_DRY);
	if (verdict.reason != REASON_NO_NODES ||
	    cluster->views[move.to].preemptable.cpus <= 0)
		return verdict;
	move.way = WAY_PREEMPT;
	return ask_host(inquiry, &move, TRY_DRY);
}

/* It would mislead to name what will pass, if the job could not go even then.
 */
static void judge_route(const inquiry_t *inquiry, route_verdict_t *route)
{
	verdict_t lasting;

	if (!route->verdict.reason)
		route->verdict = try_route(inquiry, route->move);
	if (!route->verdict.reason || reason_is_lasting(route->verdict.reason))
		return;
	lasting = ask_host(inquiry, &route->move, TRY_LASTING);
	if (reason_is_lasting(lasting.reason) ||
	    lasting.reason == REASON_SAME_NODES)
		route->verdict = lasting;
}

void obstacles_find(obstacles_t *found, modules_t *modules, lock_slice_t *slice,
		    const cached_job_t *entry, obstacle_search_t search)
{
	inquiry_t inquiry = { found, modules, slice, entry, search };

	*found = (obstacles_t){
		.home = entry->partition,
		.stay.reason =
			observe_would_have_moved(&modules->cluster, entry)
				? REASON_WOULD_MOVE
				: entry->stay,
		.guests_end =
			owner_delay_until(&modules->delays, entry->job_id),
	};
	if (!found->stay.reason)
		ask_rule(&inquiry);
	array_each (route, found->routes)
		judge_route(&inquiry, route);
}
