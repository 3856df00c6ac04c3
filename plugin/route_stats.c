#include "plugin/route_stats.h"

enum {
	RECENT_MOVES = 16384,
	FAILURES_TO_CLOSE = 5,
	/* So that no user closes a route to the others alone */
	MOST_FAILURES_OF_ONE = 3,
	CLOSED_SECONDS = 600
};

static uint64_t key_of(const partition_t *from, const partition_t *to)
{
	return (uint64_t) from->name_hash << 32 | to->name_hash;
}

static void route_key(void *item, const char **key, uint32_t *length)
{
	*key = (const char *) &((route_t *) item)->key;
	*length = sizeof(uint64_t);
}

static void free_route(void *item)
{
	route_t *route = item;

	xfree(route->from);
	xfree(route->to);
	xfree(route->failing.items);
	xfree(route);
}

static route_t *find_route(const route_stats_t *stats, uint64_t key)
{
	return xhash_get(stats->by_key, (const char *) &key, sizeof(key));
}

static route_t *route_between(route_stats_t *stats, const partition_t *from,
			      const partition_t *to)
{
	route_t *route = find_route(stats, key_of(from, to));

	if (route)
		return route;
	if (!stats->by_key)
		stats->by_key = xhash_init(route_key, free_route);
	route = xmalloc(sizeof(*route));
	*route = (route_t){ .key = key_of(from, to),
			    .from = xstrdup(from->name),
			    .to = xstrdup(to->name) };
	xhash_add(stats->by_key, route);
	*array_push(stats->routes) = route;
	return route;
}

void route_stats_free(route_stats_t *stats)
{
	xhash_free(stats->by_key);
	xfree(stats->routes.items);
	xfree(stats->recent);
}

void route_stats_follow_partitions(route_stats_t *stats,
				   const cluster_t *cluster)
{
	const partition_t *partitions = cluster->layout.partitions;

	for (int from = 0; from < cluster->layout.partition_count; from++) {
		const partition_settings_t *donor =
			cluster_settings(cluster, from);

		for (int i = 0; i < donor->give_count; i++)
			route_between(stats, &partitions[from],
				      &partitions[donor->give[i]]);
	}
}

void route_stats_add_move(route_stats_t *stats, const partition_t *from,
			  const partition_t *to, const move_record_t *move)
{
	if (!stats->recent)
		stats->recent = xcalloc(RECENT_MOVES, sizeof(*move));
	stats->recent[stats->moves++ % RECENT_MOVES] = *move;
	route_between(stats, from, to)->moves++;
}

void route_stats_add_recall(route_stats_t *stats, const partition_t *from,
			    const partition_t *to)
{
	stats->recalls++;
	route_between(stats, from, to)->recalls++;
}

const move_record_t *route_stats_find_move(const route_stats_t *stats,
					   uint32_t job_id)
{
	for (uint64_t age = 1; age <= MIN(stats->moves, RECENT_MOVES); age++) {
		const move_record_t *move =
			&stats->recent[(stats->moves - age) % RECENT_MOVES];

		if (move->job_id == job_id)
			return move;
	}
	return NULL;
}

static failing_user_t *find_failing(const route_t *route, uid_t user)
{
	array_each (failing, route->failing)
		if (failing->user == user)
			return failing;
	return NULL;
}

static void forget_old_failures(route_t *route, time_t now)
{
	size_t kept = 0;

	array_each (failing, route->failing)
		if (now - failing->last_failure <= CLOSED_SECONDS)
			route->failing.items[kept++] = *failing;
	route->failing.count = kept;
}

static void note_success(route_t *route, uid_t user)
{
	array_each (failing, route->failing) {
		failing->unanswered = 0;
		if (failing->user == user)
			failing->failures = 0;
	}
}

static void close_if_several_fail(route_t *route, time_t now)
{
	uint32_t weight = 0, failures = 0, users = 0;

	array_each (failing, route->failing) {
		weight += MIN(failing->unanswered, MOST_FAILURES_OF_ONE);
		failures += failing->unanswered;
		users += failing->unanswered > 0;
	}
	if (weight < FAILURES_TO_CLOSE)
		return;
	say("close from=%s to=%s reason=route_closed failures=%u for=%ds "
	    "users=%u",
	    route->from, route->to, failures, CLOSED_SECONDS, users);
	route->closed_until = now + CLOSED_SECONDS;
	route->failing.count = 0;
}

static void note_failure(route_t *route, uid_t user, time_t now)
{
	failing_user_t *failing = find_failing(route, user);

	if (!failing) {
		failing = array_push(route->failing);
		*failing = (failing_user_t){ .user = user };
	}
	if (failing->closed_until > now)
		return;
	failing->last_failure = now;
	failing->unanswered++;
	if (++failing->failures == FAILURES_TO_CLOSE) {
		say("close from=%s to=%s reason=route_closed failures=%u "
		    "for=%ds uid=%u",
		    route->from, route->to, failing->failures, CLOSED_SECONDS,
		    user);
		failing->closed_until = now + CLOSED_SECONDS;
		failing->failures = 0;
	}
	close_if_several_fail(route, now);
}

void route_stats_guest_ended(route_stats_t *stats, const partition_t *from,
			     const partition_t *to, uid_t user, bool failed,
			     time_t now)
{
	route_t *route = route_between(stats, from, to);

	forget_old_failures(route, now);
	if (!failed)
		note_success(route, user);
	else if (route->closed_until <= now)
		note_failure(route, user, now);
}

time_t route_stats_closed_for(const route_stats_t *stats,
			      const partition_t *from, const partition_t *to,
			      uid_t user, time_t now)
{
	const route_t *route = find_route(stats, key_of(from, to));
	const failing_user_t *failing =
		route ? find_failing(route, user) : NULL;
	time_t until = failing ? failing->closed_until : 0;

	return route ? MAX(MAX(route->closed_until, until) - now, 0) : 0;
}
