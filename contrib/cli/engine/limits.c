#include "contrib/cli/engine/limits.h"

static counter_t *counter_of(limits_t *limits, const shared_limit_t *limit)
{
	while (limits->count <= limit->counter)
		*vector_push(*limits) = (counter_t){ 0 };
	return &limits->items[limit->counter];
}

static counter_t reading(const limits_t *limits, const shared_limit_t *limit)
{
	return limit->counter < limits->count ? limits->items[limit->counter]
					      : (counter_t){ 0 };
}

const shared_limit_t *limit_of(const membership_t *member, uint32_t counter)
{
	for (int i = 0; i < member->limit_count; i++)
		if (member->limits[i].counter == counter)
			return &member->limits[i];
	return NULL;
}

void limits_charge(limits_t *limits, const membership_t *member,
		   const membership_t *home, tres_t tres)
{
	for (int i = 0; i < member->limit_count; i++) {
		counter_t *counter = counter_of(limits, &member->limits[i]);

		counter->used = tres_add(counter->used, tres);
	}
	for (int i = 0; home && i < home->limit_count; i++) {
		const shared_limit_t *limit = &home->limits[i];
		counter_t *counter = counter_of(limits, limit);

		if (limit->is_of_partition && !limit_of(member, limit->counter))
			counter->away = tres_add(counter->away, tres);
	}
}

/* A job of the history did run, so today's limit lets it run at least alone. */
static bool is_within(tres_t held, tres_t more, const shared_limit_t *limit)
{
	return held.jobs <= 0 || tres_within(tres_add(held, more), limit->most);
}

bool limit_allows(const limits_t *limits, const shared_limit_t *limit,
		  tres_t more)
{
	return is_within(reading(limits, limit).used, more, limit);
}

bool limit_allows_both(const limits_t *limits, const shared_limit_t *limit,
		       tres_t first, tres_t second)
{
	return is_within(tres_add(reading(limits, limit).used, first), second,
			 limit);
}

const shared_limit_t *limits_obstacle(const limits_t *limits, const ask_t *ask)
{
	for (int i = 0; i < ask->member->limit_count; i++)
		if (!limit_allows(limits, &ask->member->limits[i],
				  ask_tres(ask)))
			return &ask->member->limits[i];
	return NULL;
}

bool limits_let_leave(const limits_t *limits, const ask_t *at_home)
{
	for (int i = 0; i < at_home->member->limit_count; i++) {
		const shared_limit_t *limit = &at_home->member->limits[i];
		counter_t counter = reading(limits, limit);

		if (!is_within(tres_add(counter.used, counter.away),
			       ask_tres(at_home), limit))
			return false;
	}
	return true;
}
