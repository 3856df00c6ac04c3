#include "contrib/cli/engine/pool_plan.h"

void pool_plan_destroy(pool_plan_t *plan)
{
	g_free(plan->holes.items);
	g_free(plan->supplies.items);
}

void pool_plan_clear(pool_plan_t *plan)
{
	plan->supplies.count = plan->holes.count = plan->next_running = 0;
	plan->last_start = -INFINITY;
}

static supply_t *last_supply(const pool_plan_t *plan)
{
	return &plan->supplies.items[plan->supplies.count - 1];
}

/* Adds the next time at which running jobs end, unless that is after until. */
static bool look_ahead(pool_plan_t *plan, double until)
{
	const zone_t *zone = plan->zone;
	supply_t next = *last_supply(plan);
	uint32_t before = next.cpus;

	for (; plan->next_running < zone->running.count; plan->next_running++) {
		const running_t *job = &zone->running.items[plan->next_running];

		if (job->end > until)
			break;
		if (job->first_part < 0)
			continue;
		next.from = until = job->end;
		next.cpus += (uint32_t) zone->table.jobs.items[job->first_part]
				     .amount.cpus;
	}
	if (next.cpus > before)
		*vector_push(plan->supplies) = next;
	return next.cpus > before;
}

double pool_plan_start(pool_plan_t *plan, uint32_t cpus, double length,
		       double now)
{
	double start = INFINITY;

	if (!plan->supplies.count)
		*vector_push(plan->supplies) =
			(supply_t){ -INFINITY,
				    node_free(plan->zone->table.nodes).cpus };
	for (size_t i = 0;
	     i < plan->supplies.count || look_ahead(plan, INFINITY); i++) {
		const supply_t *supply = &plan->supplies.items[i];

		if (start < INFINITY && supply->from >= start + length)
			break;
		if (supply->cpus < cpus)
			start = INFINITY;
		else if (start == INFINITY)
			start = MAX(supply->from, now);
		/* After the last reservation has begun, supply only grows. */
		if (start < INFINITY && supply->from >= plan->last_start)
			break;
	}
	return start;
}

/* The index of the supply that begins just then, which it makes if need be. */
static size_t split_at(pool_plan_t *plan, double time)
{
	size_t low = 0, high;
	supply_t *supplies;

	while (look_ahead(plan, time))
		continue;
	vector_reserve(plan->supplies, 1);
	supplies = plan->supplies.items;
	for (high = plan->supplies.count; high - low > 1;) {
		size_t middle = (low + high) / 2;

		*(supplies[middle].from <= time ? &low : &high) = middle;
	}
	if (supplies[low].from == time)
		return low;
	memmove(supplies + high, supplies + low,
		(plan->supplies.count++ - low) * sizeof(supply_t));
	supplies[high].from = time;
	return high;
}

/* Returns the fewest that are left in that time. */
static uint32_t take(pool_plan_t *plan, uint32_t cpus, double from,
		     double until)
{
	size_t first = split_at(plan, from), end = split_at(plan, until);
	uint32_t least = UINT32_MAX;

	for (size_t i = first; i < end; i++) {
		plan->supplies.items[i].cpus -= cpus;
		least = MIN(least, plan->supplies.items[i].cpus);
	}
	return least;
}

static void add_hole(holes_t *holes, double until, uint32_t cpus)
{
	vector_reserve(*holes, 1);
	memmove(holes->items + 1, holes->items,
		holes->count++ * sizeof(hole_t));
	holes->items[0] = (hole_t){ until, { cpus, 0, cpus, 0 } };
}

static void find_holes(pool_plan_t *plan)
{
	uint32_t least = plan->supplies.items[0].cpus;

	plan->holes.count = 0;
	vector_each (supply, plan->supplies) {
		if (!least || supply->from > plan->last_start)
			break;
		if (supply->cpus >= least)
			continue;
		add_hole(&plan->holes, supply->from, least);
		least = supply->cpus;
	}
	if (least)
		add_hole(&plan->holes, INFINITY, least);
}

bool pool_plan_reserve(pool_plan_t *plan, uint32_t cpus, double from,
		       double until)
{
	bool is_first = plan->last_start == -INFINITY;
	width_t wider = { .cpus = take(plan, cpus, from, until) + 1 };

	plan->last_start = MAX(plan->last_start, from);
	if (!is_first && holes_until(&plan->holes, wider) <= from)
		return false;
	find_holes(plan);
	return true;
}

void pool_plan_occupy(pool_plan_t *plan, uint32_t cpus, double end)
{
	const running_list_t *running = &plan->zone->running;
	double frontier;

	if (!plan->supplies.count)
		return;
	frontier = last_supply(plan)->from;
	plan->next_running = running_first_after(running, frontier);
	if (end <= frontier) {
		take(plan, cpus, -INFINITY, end);
	} else {
		/* It gives them back when look_ahead() comes to its end. */
		vector_each (supply, plan->supplies)
			supply->cpus -= cpus;
	}
	find_holes(plan);
}
