#include "plugin/traffic.h"

enum {
	RECENT_MOVES = 16384,
	FAILURES_TO_CLOSE = 5,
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
	xfree(route);
}

static route_t *find_route(const traffic_t *traffic, uint64_t key)
{
	return xhash_get(traffic->by_key, (const char *) &key, sizeof(key));
}

static route_t *route_between(traffic_t *traffic, const partition_t *from,
			      const partition_t *to)
{
	route_t *route = find_route(traffic, key_of(from, to));

	if (route)
		return route;
	if (!traffic->by_key)
		traffic->by_key = xhash_init(route_key, free_route);
	route = xmalloc(sizeof(*route));
	*route = (route_t){ .key = key_of(from, to),
			    .from = xstrdup(from->name),
			    .to = xstrdup(to->name) };
	xhash_add(traffic->by_key, route);
	*array_push(traffic->routes) = route;
	return route;
}

void traffic_free(traffic_t *traffic)
{
	xhash_free(traffic->by_key);
	xfree(traffic->routes.items);
	xfree(traffic->recent);
}

void traffic_add_move(traffic_t *traffic, const partition_t *from,
		      const partition_t *to, const move_record_t *move)
{
	if (!traffic->recent)
		traffic->recent = xcalloc(RECENT_MOVES, sizeof(*move));
	traffic->recent[traffic->moves++ % RECENT_MOVES] = *move;
	route_between(traffic, from, to)->moves++;
}

const move_record_t *traffic_find_move(const traffic_t *traffic,
				       uint32_t job_id)
{
	for (uint64_t age = 1; age <= MIN(traffic->moves, RECENT_MOVES);
	     age++) {
		const move_record_t *move =
			&traffic->recent[(traffic->moves - age) % RECENT_MOVES];

		if (move->job_id == job_id)
			return move;
	}
	return NULL;
}

void traffic_guest_ended(traffic_t *traffic, const partition_t *from,
			 const partition_t *to, bool failed, time_t now)
{
	route_t *route = route_between(traffic, from, to);

	if (!failed || now - route->last_failure > CLOSED_SECONDS)
		route->failures = 0;
	if (!failed || route->closed_until > now)
		return;
	route->last_failure = now;
	if (++route->failures < FAILURES_TO_CLOSE)
		return;
	say("close from=%s to=%s reason=route_closed failures=%u for=%ds",
	    route->from, route->to, route->failures, CLOSED_SECONDS);
	route->closed_until = now + CLOSED_SECONDS;
	route->failures = 0;
}

time_t traffic_closed_for(const traffic_t *traffic, const partition_t *from,
			  const partition_t *to, time_t now)
{
	const route_t *route = find_route(traffic, key_of(from, to));

	return route ? MAX(route->closed_until - now, 0) : 0;
}
