#include "contrib/cli/replay/guest_plan.h"

#include "model/end_windows.h"
#include "model/timeline/timeline.h"

struct guest_plan {
	sim_t *sim;
	timeline_t **timelines; /* by zone; NULL until needed */

	/* The open zone */
	const zone_t *zone;
	const plan_t *backfill;
	stance_t stance;
	double opened_at;
	uint64_t changes;

	ask_t ask; /* of the job that the timeline is asking about */
	VECTOR(ending_t) endings;
	VECTOR(planned_t) starts;
	VECTOR(double) needed;
};

guest_plan_t *guest_plan_new(sim_t *sim)
{
	guest_plan_t *plan = g_new0(guest_plan_t, 1);

	plan->sim = sim;
	plan->timelines = g_new0(timeline_t *, sim->zones.all.count);
	return plan;
}

void guest_plan_free(guest_plan_t *plan)
{
	for (size_t i = 0; i < plan->sim->zones.all.count; i++)
		timeline_free(plan->timelines[i]);
	g_free(plan->timelines);
	g_free(plan->endings.items);
	g_free(plan->starts.items);
	g_free(plan->needed.items);
	g_free(plan);
}

/* What a waiting job is to the guest at hand. */
typedef enum {
	CLAIM_FIRM,
	CLAIM_RECALLS,
	CLAIM_NONE
} claim_t;

static claim_t claim_of(const guest_plan_t *plan, uint32_t job, int partition)
{
	memberships_t *all = plan->sim->memberships;
	const stance_t *guest = &plan->stance;
	const membership_t *waiter;

	if (!stance_bends_plan(*guest))
		return CLAIM_FIRM;
	waiter = membership_of(all, &plan->sim->jobs[job], partition);
	if (guest->may_preempt &&
	    memberships_preempt(all, guest->member, guest->partition, waiter,
				partition))
		return CLAIM_NONE;
	return guest->can_be_recalled &&
			       memberships_preempt(all, waiter, partition,
						   guest->member,
						   guest->partition)
		       ? CLAIM_RECALLS
		       : CLAIM_FIRM;
}

static bool is_firm(const guest_plan_t *plan, const reservation_t *reservation)
{
	return reservation->node_count &&
	       claim_of(plan, reservation->job, reservation->partition) ==
		       CLAIM_FIRM;
}

/* The timeline */

static bool suited_nodes(void *context, const waiter_t *waiter G_GNUC_UNUSED,
			 node_set_t *nodes)
{
	node_set_copy(nodes, ((guest_plan_t *) context)->ask.nodes);
	return true;
}

static bool planned_nodes(void *context, const waiter_t *waiter,
			  node_set_t *nodes)
{
	const plan_t *backfill = ((guest_plan_t *) context)->backfill;
	const reservation_t *reservation = waiter->job;

	for (size_t i = 0; i < reservation->node_count; i++)
		node_set_add(
			nodes,
			backfill->nodes.items[reservation->first_node + i]);
	return true;
}

static uint64_t size_key(void *context, const waiter_t *waiter G_GNUC_UNUSED)
{
	const guest_plan_t *plan = context;

	return asks_shape(&plan->sim->jobs[plan->ask.job]);
}

static timeline_t *timeline_of(guest_plan_t *plan)
{
	timeline_t **timeline = &plan->timelines[plan->zone->index];

	if (!*timeline)
		*timeline =
			timeline_create(&plan->zone->table,
					(timeline_host_t){
						.suited_nodes = suited_nodes,
						.planned_nodes = planned_nodes,
						.size_key = size_key,
						.context = plan,
					});
	if (!*timeline)
		g_error("out of memory");
	return *timeline;
}

/* reservation is NULL for a job that backfill does not reach. */
static void add_waiter(guest_plan_t *plan, uint32_t job, int partition,
		       const reservation_t *reservation)
{
	claim_t claim = claim_of(plan, job, partition);
	waiter_t waiter = { .job = reservation,
			    .tasks = 1,
			    .can_recall = claim == CLAIM_RECALLS };

	if (claim == CLAIM_NONE)
		return;
	ask_of(plan->sim->asks, job, partition, &plan->ask);
	waiter.request = plan->ask.request;
	waiter.request.limit = (time_t) ceil(plan->ask.limit);
	waiter.is_plain = waiter.request.total.gpus <= 0;
	waiter.is_planned = reservation && reservation->node_count;
	if (reservation)
		waiter.backfill_start = zone_time(reservation->start);
	timeline_add(timeline_of(plan), &waiter);
}

/* The timeline keeps nothing for a job behind the first that has no plan. */
static void add_waiters(guest_plan_t *plan, int index)
{
	const sim_partition_t *partition = &plan->sim->partitions[index];
	const queued_t *first = partition->line->queue.first;
	bool is_reached = false;

	if (!first ||
	    !timeline_open(timeline_of(plan),
			   (timeline_partition_t){ partition->nodes->list.items,
						   partition->nodes->list.count,
						   0, true }))
		return;
	vector_each (reservation, plan->backfill->reservations) {
		if (reservation->partition != index)
			continue;
		add_waiter(plan, reservation->job, index, reservation);
		is_reached = true;
	}
	if (!is_reached)
		add_waiter(plan, first->job, index, NULL);
}

/* Where CPUs are only counted, backfill's holes say all. */
static bool has_timeline(const guest_plan_t *plan)
{
	return !plan->zone->is_counted &&
	       scheduler_has_queue(&plan->sim->scheduler, plan->zone);
}

static bool is_same_stance(stance_t a, stance_t b)
{
	return a.can_be_recalled == b.can_be_recalled &&
	       a.may_preempt == b.may_preempt &&
	       (!stance_bends_plan(a) ||
		(a.partition == b.partition && a.member->qos == b.member->qos));
}

void guest_plan_open(guest_plan_t *plan, stance_t stance)
{
	sim_t *sim = plan->sim;
	const zone_t *zone = sim->partitions[stance.partition].nodes->zone;
	backfill_t *backfill = &sim->scheduler.backfill;
	time_t now = zone_time(sim->now);

	if (plan->zone == zone && plan->opened_at == sim->now &&
	    is_same_stance(plan->stance, stance) &&
	    plan->changes == sim->scheduler.changes[zone->index])
		return;
	while (backfill_plan_more(backfill, zone, sim->now))
		continue;
	plan->zone = zone;
	plan->stance = stance;
	plan->backfill = backfill_plan(backfill, zone);
	plan->opened_at = sim->now;
	plan->changes = sim->scheduler.changes[zone->index];
	if (!has_timeline(plan))
		return;
	timeline_begin(timeline_of(plan),
		       (timeline_moment_t){ now, now, false });
	vector_each (index, zone->partitions)
		add_waiters(plan, *index);
}

time_t guest_plan_needed(const guest_plan_t *plan, int node)
{
	return has_timeline(plan)
		       ? timeline_needed(plan->timelines[plan->zone->index],
					 node)
		       : NEVER;
}

time_t guest_plan_wanted(const guest_plan_t *plan, int node)
{
	return has_timeline(plan)
		       ? timeline_wanted(plan->timelines[plan->zone->index],
					 node)
		       : NEVER;
}

/* The timeline knows only nodes that have room, so this is backfill's word. */
const double *guest_plan_after_preemption(guest_plan_t *plan)
{
	plan->needed.count = 0;
	for (int n = 0; n < plan->zone->table.node_count; n++)
		*vector_push(plan->needed) = INFINITY;
	vector_each (reservation, plan->backfill->reservations) {
		const int *nodes = plan->backfill->nodes.items;

		if (!is_firm(plan, reservation))
			continue;
		for (size_t i = 0; i < reservation->node_count; i++) {
			double *needed =
				&plan->needed.items
					 [nodes[reservation->first_node + i]];

			*needed = MIN(*needed, reservation->start);
		}
	}
	return plan->needed.items;
}

/* The end windows */

static int by_start(const void *left, const void *right)
{
	const planned_t *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

static void list_starts(guest_plan_t *plan, int partition)
{
	const reservation_t *last = plan->backfill->reservations.items +
				    plan->backfill->reservations.count - 1;

	plan->starts.count = 0;
	vector_each (reservation, plan->backfill->reservations)
		if (reservation->partition == partition &&
		    is_firm(plan, reservation))
			*vector_push(plan->starts) =
				(planned_t){ zone_time(reservation->start),
					     reservation != last };
	if (plan->starts.count)
		qsort(plan->starts.items, plan->starts.count, sizeof(planned_t),
		      by_start);
}

static bool runs_on(const zone_t *zone, const running_t *job,
		    const node_set_t *nodes)
{
	zone_each_part (part, zone, job)
		if (node_set_has(nodes, zone->table.jobs.items[part].node))
			return true;
	return false;
}

static void list_endings(guest_plan_t *plan, const node_set_t *nodes)
{
	const zone_t *zone = plan->zone;
	const running_t *other = zone->all_running->items;
	const running_t *end = other + zone->all_running->count;

	plan->endings.count = 0;
	vector_each (job, zone->running) {
		if (job->first_part < 0 || !runs_on(zone, job, nodes))
			continue;
		while (other < end &&
		       (other->first_part < 0 || other->end < job->end ||
			(other->end == job->end && other->job <= job->job)))
			other++;
		*vector_push(plan->endings) = (ending_t){
			zone_time(job->end),
			other < end ? zone_time(other->end) : 0,
			zone->table.jobs.items[job->first_part].is_guest
		};
	}
}

static void spare_windows_of(guest_plan_t *plan, int partition, double end,
			     node_offers_t *offers)
{
	const node_set_t *nodes =
		&plan->sim->partitions[partition].nodes->nodes;
	double next = running_next_end(plan->zone->all_running, end);
	ending_t guest = { zone_time(end),
			   next < INFINITY ? zone_time(next) : 0, true };
	size_t count = offers->count;
	windows_t windows;
	bool on_them, off_them;

	list_starts(plan, partition);
	if (!plan->starts.count)
		return;
	list_endings(plan, nodes);
	windows = (windows_t){ plan->endings.items, plan->endings.count,
			       plan->starts.items, plan->starts.count,
			       plan->sim->site->backfill.window_step };
	on_them = windows_stay(&windows, guest, true);
	off_them = plan->zone->partitions.count == 1 ||
		   windows_stay(&windows, guest, false);
	node_offers_clear(offers);
	for (size_t i = 0; i < count; i++)
		if (node_set_has(nodes, offers->items[i].node) ? on_them
							       : off_them)
			node_offers_add(offers, offers->items[i]);
}

void guest_plan_spare_windows(guest_plan_t *plan, double end,
			      node_offers_t *offers)
{
	if (!plan->sim->site->backfill.merges_ends ||
	    !plan->backfill->reservations.count)
		return;
	vector_each (index, plan->zone->partitions)
		spare_windows_of(plan, *index, end, offers);
}
