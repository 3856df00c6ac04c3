#include "contrib/cli/replay/second_queue.h"

#include "model/patience.h"

/* The plugin looks every few seconds, which would take far too long here. */
static const double PASSES_PER_PATIENCE = 16, LONGEST_PERIOD = 300;

void second_queue_init(second_queue_t *host)
{
	const sim_t *sim = host->sim;
	double least = INFINITY;

	for (int i = 0; i < sim->partition_count; i++)
		least = MIN(least, patience_least(sim->setup->settings, i));
	if (isinf(least))
		return;
	host->period = CLAMP(least / PASSES_PER_PATIENCE, 10, LONGEST_PERIOD);
	host->options.window = INFINITY;
	host->plans = g_new(plan_t, sim->zones.all.count);
	vector_each (zone, sim->zones.all)
		plan_init(&host->plans[zone->index], zone, &host->options);
}

void second_queue_destroy(second_queue_t *host)
{
	for (size_t i = 0; host->plans && i < host->sim->zones.all.count; i++)
		plan_destroy(&host->plans[i]);
	g_free(host->plans);
}

static const zone_t *zone_of(const second_queue_t *host, const ask_t *ask)
{
	return host->sim->partitions[ask->partition].nodes->zone;
}

/* By the running jobs' limits, as if no other job waited. */
static double earliest_start(second_queue_t *host, const ask_t *ask)
{
	plan_t *plan = &host->plans[zone_of(host, ask)->index];

	plan_clear(plan);
	return plan_reserve(plan, ask, host->sim->now)->start;
}

/* Backfill's, or -INFINITY if it has none. */
static double planned_start(second_queue_t *host, const ask_t *ask)
{
	backfill_t *backfill = &host->sim->scheduler.backfill;
	const zone_t *zone = zone_of(host, ask);

	while (backfill_plan_more(backfill, zone, host->sim->now))
		continue;
	vector_each (reservation, backfill_plan(backfill, zone)->reservations)
		if (reservation->job == ask->job && reservation->node_count &&
		    reservation->partition == ask->partition)
			return reservation->start;
	return -INFINITY;
}

static reason_t objection(second_queue_t *host, const move_t *move,
			  start_t *start)
{
	return mover_check(host->mover, move, start)
		       ?: guest_queue_objection(
				  host->terms, start->entry, &start->ask,
				  move_allowance(host->sim, move));
}

static double expected_start(void *context, const move_t *move)
{
	second_queue_t *host = context;
	start_t start;

	if (move->to != move->from)
		return objection(host, move, &start)
			       ? INFINITY
			       : earliest_start(host, &start.ask);
	ask_of(host->sim->asks, move->job->id, move->from, &start.ask);
	return fmax(earliest_start(host, &start.ask),
		    planned_start(host, &start.ask));
}

static reason_t queue_twice(void *context, const move_t *move)
{
	second_queue_t *host = context;
	start_t start;
	reason_t reason = objection(host, move, &start);

	if (reason)
		return reason;
	route_of(host->routes, move->from, move->to)->moved++;
	sim_enqueue_second(host->sim, &start.ask);
	return REASON_NONE;
}

void second_queue_poll(second_queue_t *host)
{
	sim_t *sim = host->sim;
	const rule_host_t hooks = { queue_twice, NULL, expected_start, host };

	if (!host->plans)
		return;
	/* A job that has started makes way for another. */
	while (sim->now >= host->due ||
	       sim->waiting.second_count < host->queued) {
		host->due = sim->now + host->period;
		if (snapshot_take_oldest(host->snapshot))
			patience_pass(sim->setup->settings,
				      snapshot_views(host->snapshot), sim->now,
				      &hooks);
		host->queued = sim->waiting.second_count;
		sim_settle(sim);
	}
	if (sim->waiting.entry_count && sim->events.count)
		sim->alarm = MIN(sim->alarm, host->due);
}
