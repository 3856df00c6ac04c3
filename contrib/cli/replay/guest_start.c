#include "contrib/cli/replay/guest_start.h"

#include "contrib/cli/replay/guest_plan.h"
#include "model/gpu_room.h"
#include "model/recall.h"

enum {
	REMEMBERED = 4096,
	/* As time passes, a guest's end moves out of the window that it shifts.
	 */
	FIRST_RETRY_SECONDS = 15,
	SPARE_NODES = 8
};

typedef struct {
	uint64_t key, changes; /* of the receiver's zone */
	double since, until;
} refusal_t;

struct mover {
	sim_t *sim;
	guest_terms_t *terms;
	guest_plan_t *plan;
	node_offers_t offers, chosen;
	start_t start;
	refusal_t refusals[REMEMBERED];
};

/* What the checks of one move share. */
typedef struct {
	mover_t *mover;
	const ask_t *ask;
	const zone_t *zone;
	const zone_partition_t *home;
	const partition_view_t *view;
	int allow;
	stance_t stance;
	double end;	/* when the guest has surely left */
	double horizon; /* until when no owner should want its nodes */
} attempt_t;

mover_t *mover_new(sim_t *sim, guest_terms_t *terms)
{
	mover_t *mover = g_new0(mover_t, 1);

	mover->sim = sim;
	mover->terms = terms;
	mover->plan = guest_plan_new(sim);
	return mover;
}

void mover_free(mover_t *mover)
{
	guest_plan_free(mover->plan);
	g_free(mover->offers.items);
	g_free(mover->chosen.items);
	g_free(mover->start.placement.items);
	g_free(mover);
}

/* Refusals */

static uint64_t refusal_key(const sim_t *sim, const entry_t *entry, int to)
{
	uint64_t more = (uint64_t) (entry->queued.limit * 16) << 10 | to;

	return asks_shape(&sim->jobs[entry->queued.job]) +
	       more * 0x9e3779b97f4a7c15ULL;
}

static uint64_t changes_in(const sim_t *sim, int partition)
{
	return sim->scheduler
		.changes[sim->partitions[partition].nodes->zone->index];
}

bool mover_has_refused(const mover_t *mover, const entry_t *entry, int to)
{
	uint64_t key = refusal_key(mover->sim, entry, to);
	const refusal_t *known = &mover->refusals[(key >> 32) % REMEMBERED];

	return known->key == key &&
	       known->changes == changes_in(mover->sim, to) &&
	       known->until > mover->sim->now;
}

/* The plugin tries again every few seconds. Ever longer pauses come close. */
static void remember(mover_t *mover, const entry_t *entry, int to,
		     reason_t reason)
{
	sim_t *sim = mover->sim;
	refusal_t refusal = { refusal_key(sim, entry, to), changes_in(sim, to),
			      sim->now, INFINITY };
	refusal_t *known = &mover->refusals[(refusal.key >> 32) % REMEMBERED];

	if (known->key == refusal.key && known->changes == refusal.changes)
		refusal.since = known->since;
	if (reason == REASON_END_WINDOW) {
		refusal.until = sim->now + MAX(FIRST_RETRY_SECONDS,
					       (sim->now - refusal.since) / 4);
		sim->alarm = MIN(sim->alarm, refusal.until);
	}
	*known = refusal;
}

/* The nodes. A sieve may lower the guest's share of one, or let it not pass. */

static void keep_off_home(const attempt_t *attempt, offer_t *offer)
{
	if (attempt->home->zone == attempt->zone &&
	    node_set_has(&attempt->home->nodes, offer->node))
		offer->share.cpus = 0;
}

static void keep_to_holes(const attempt_t *attempt, offer_t *offer)
{
	time_t needed = guest_plan_needed(attempt->mover->plan, offer->node);

	if (needed < zone_time(attempt->end))
		offer->share.cpus = 0;
	offer->needed = (double) needed;
}

static void keep_to_unwanted(const attempt_t *attempt, offer_t *offer)
{
	if (guest_plan_wanted(attempt->mover->plan, offer->node) <
	    zone_time(attempt->horizon))
		offer->share.cpus = 0;
}

static resources_t room_for_guest(const attempt_t *attempt, int index,
				  double gpus)
{
	const sim_t *sim = attempt->mover->sim;
	const node_t *node = &attempt->zone->table.nodes[index];
	resources_t free = node_free(node);
	gpu_defaults_t defaults = { 0 };
	fate_t fate = attempt->ask->member->fate;

	if (free.gpus <= gpus || fate == FATE_REQUEUED || fate == FATE_KILLED)
		return free;
	vector_each (other, attempt->zone->partitions) {
		const site_partition_t *partition =
			site_partition(sim->site, *other);

		if (!node_set_has(&sim->partitions[*other].nodes->nodes, index))
			continue;
		defaults.cpus = MAX(defaults.cpus, partition->cpus_per_gpu);
		defaults.memory =
			MAX(defaults.memory, partition->memory_per_gpu);
	}
	return room_beside_gpus(node, defaults, free.gpus, gpus);
}

static void leave_room_for_gpus(const attempt_t *attempt, offer_t *offer)
{
	const request_t *request = &attempt->ask->request;
	const node_t *node = &attempt->zone->table.nodes[offer->node];
	double gpus = request->whole_nodes
			      ? node->size.gpus
			      : request->total.gpus -
					request->per_node.gpus *
						(request->min_nodes - 1);

	if (node->size.gpus > 0)
		offer->share = usable_share(
			request, node,
			room_for_guest(attempt, offer->node, gpus));
}

/* Returns whether enough are left. */
static bool sift(const attempt_t *attempt,
		 void (*sieve)(const attempt_t *attempt, offer_t *offer))
{
	node_offers_t *offers = &attempt->mover->offers;
	size_t count = offers->count;

	node_offers_clear(offers);
	for (size_t i = 0; i < count; i++) {
		offer_t offer = offers->items[i];

		sieve(attempt, &offer);
		node_offers_add(offers, offer);
	}
	return request_met(&attempt->ask->request, &offers->tally);
}

static reason_t find_nodes(const attempt_t *attempt)
{
	mover_t *mover = attempt->mover;
	const ask_t *ask = attempt->ask;
	backfill_t *backfill = &mover->sim->scheduler.backfill;
	room_search_t search = { .request = &ask->request,
				 .nodes = ask->nodes };
	const plan_t *plan = backfill_plan(backfill, attempt->zone);

	if (plan_holes(plan) &&
	    holes_until(plan_holes(plan), ask_width(ask)) < attempt->end)
		return REASON_PLANNED;
	search.needed =
		stance_bends_plan(attempt->stance) ? NULL : plan->needed;
	search.end = attempt->end;
	node_offers_find(&mover->offers, attempt->zone, &search, true);
	if (!request_met(&ask->request, &mover->offers.tally))
		return search.needed && scheduler_has_queue(
						&mover->sim->scheduler,
						attempt->zone)
			       ? REASON_PLANNED
			       : REASON_NO_NODES;
	if (attempt->home->zone == attempt->zone &&
	    !sift(attempt, keep_off_home))
		return REASON_SAME_NODES;
	if (scheduler_has_queue(&mover->sim->scheduler, attempt->zone) &&
	    !sift(attempt, keep_to_holes))
		return REASON_PLANNED;
	if (attempt->stance.can_be_recalled && !sift(attempt, keep_to_unwanted))
		return REASON_WANTED_BACK;
	if (attempt->view->capacity.gpus > 0 &&
	    !sift(attempt, leave_room_for_gpus))
		return REASON_IDLE_GPUS;
	guest_plan_spare_windows(mover->plan, mover->sim->now + ask->limit,
				 &mover->offers);
	return request_met(&ask->request, &mover->offers.tally)
		       ? REASON_NONE
		       : REASON_END_WINDOW;
}

/* The allocation */

static bool spares_idle_gpus(const attempt_t *attempt,
			     const placement_t *placement)
{
	vector_each (portion, *placement)
		if (!resources_fit(portion->amount,
				   room_for_guest(attempt, portion->node,
						  portion->amount.gpus)))
			return false;
	return true;
}

/* Whether each planned job could still start under a limit that they share. */
static bool spares_shared_limits(const attempt_t *attempt, tres_t guest)
{
	sim_t *sim = attempt->mover->sim;
	const membership_t *member = attempt->ask->member;
	const plan_t *plan =
		backfill_plan(&sim->scheduler.backfill, attempt->zone);

	for (size_t i = 0; member->limit_count && i < plan->reservations.count;
	     i++) {
		const reservation_t *reservation = &plan->reservations.items[i];
		ask_t other;

		if (reservation->start >= attempt->end)
			continue;
		ask_of(sim->asks, reservation->job, reservation->partition,
		       &other);
		for (int j = 0; j < member->limit_count; j++) {
			const shared_limit_t *limit = limit_of(
				other.member, member->limits[j].counter);

			if (limit &&
			    !limit_allows_both(&sim->limits, limit, guest,
					       ask_tres(&other)))
				return false;
		}
	}
	return true;
}

static reason_t judge(const attempt_t *attempt, const placement_t *placement)
{
	const mover_t *mover = attempt->mover;
	const ask_t *ask = attempt->ask;
	reason_t reason =
		guest_objection(mover->terms, ask, placement, attempt->allow);

	if (!reason)
		reason = rule_room_objection(
			mover->sim->partitions[ask->partition].settings,
			attempt->view, placement->total);
	if (reason)
		return reason;
	return spares_shared_limits(attempt, (tres_t){ placement->total,
						       placement->count, 1 })
		       ? REASON_NONE
		       : REASON_GROUP_LIMIT;
}

static int by_node(const void *left, const void *right)
{
	return ((const offer_t *) left)->node - ((const offer_t *) right)->node;
}

/* The shortest holes that are enough, and some like them for Slurm to choose.
 */
static void choose_best(const attempt_t *attempt, const node_kind_t *kind)
{
	node_offers_t *chosen = &attempt->mover->chosen;
	const request_t *request = &attempt->ask->request;
	size_t spares = attempt->zone->has_real_nodes
				? SPARE_NODES + request->min_nodes
				: 0;

	node_offers_clear(chosen);
	vector_each (offer, attempt->mover->offers) {
		if (kind && attempt->zone->kinds[offer->node] != kind)
			continue;
		if (request_met(request, &chosen->tally) &&
		    (!spares-- ||
		     offer->needed != chosen->items[chosen->count - 1].needed))
			break;
		node_offers_add(chosen, *offer);
	}
	if (chosen->count &&
	    chosen->items[0].needed != chosen->items[chosen->count - 1].needed)
		qsort(chosen->items, chosen->count, sizeof(offer_t), by_node);
}

static reason_t try_nodes(const attempt_t *attempt, const node_kind_t *kind,
			  place_by_t by)
{
	mover_t *mover = attempt->mover;
	placement_t *placement = &mover->start.placement;

	choose_best(attempt, kind);
	if (!place(placement, attempt->zone, &attempt->ask->request,
		   &mover->chosen, by))
		return REASON_NO_NODES;
	return judge(attempt, placement)
		       ?: spares_idle_gpus(attempt, placement)
			  ? REASON_NONE
			  : REASON_IDLE_GPUS;
}

/* If that is refused, it tries few nodes of each kind in turn. */
static reason_t allocate(const attempt_t *attempt)
{
	size_t count;
	const sample_t *samples = asks_samples(attempt->mover->sim->asks,
					       attempt->ask->partition, &count);
	reason_t reason;

	node_offers_sort(&attempt->mover->offers, attempt->zone);
	reason = try_nodes(attempt, NULL,
			   attempt->zone->has_real_nodes ? PLACE_BEST_FIT
							 : PLACE_IN_ORDER);
	for (size_t i = 0; reason && i < count; i++)
		if (!try_nodes(attempt, attempt->zone->kinds[samples[i].node],
			       PLACE_LARGEST))
			return REASON_NONE;
	return reason;
}

/* Idle room was for the try before this one, with its own checks. */
static reason_t allocate_by_preemption(const attempt_t *attempt)
{
	mover_t *mover = attempt->mover;
	const ask_t *ask = attempt->ask;
	fitter_t *fitter = &mover->sim->fitter;
	placement_t *placement = &mover->start.placement;
	fit_terms_t terms = { .needed =
				      guest_plan_after_preemption(mover->plan),
			      .now = attempt->end - ask->limit };
	reason_t reason = guest_queue_objection(
		mover->terms, mover->start.entry, ask, attempt->allow);

	if (reason)
		return reason;
	if (!attempt->stance.may_preempt ||
	    !fit_now(fitter, ask, terms, placement) ||
	    !fit_needs_victims(fitter, ask, placement))
		return REASON_NO_NODES;
	return judge(attempt, placement);
}

/* The move */

static reason_t objection_at_home(sim_t *sim, entry_t *entry)
{
	ask_t ask;

	if (entry->member->limit_count) {
		ask_of(sim->asks, entry->queued.job, entry->partition, &ask);
		if (waiting_is_parked(entry) ||
		    waiting_park(&sim->waiting, entry, &ask) ||
		    !limits_let_leave(&sim->limits, &ask))
			return REASON_HOME_LIMIT;
	}
	return sim->site->backfill.interval > 0 &&
			       backfill_would_start(&sim->scheduler.backfill,
						    entry, sim->now)
		       ? REASON_STARTS_AT_HOME
		       : REASON_NONE;
}

reason_t mover_check(mover_t *mover, const move_t *move, start_t *start)
{
	sim_t *sim = mover->sim;
	reason_t reason;

	start->entry = waiting_entry(&sim->waiting, move->job->id, move->from);
	if ((reason = guest_lasting_objection(mover->terms, start->entry,
					      move->to, &start->ask)) ||
	    (reason = objection_at_home(sim, start->entry)))
		return reason;
	if (guest_is_at_risk(&start->ask, move_allowance(sim, move)))
		return REASON_PREEMPTIBLE;
	return limits_obstacle(&sim->limits, &start->ask) ? REASON_LIMIT
							  : REASON_NONE;
}

static attempt_t attempt_of(mover_t *mover, const move_t *move,
			    const partition_view_t *view)
{
	const sim_t *sim = mover->sim;
	const ask_t *ask = &mover->start.ask;
	int allow = move_allowance(sim, move);

	return (attempt_t){
		.mover = mover,
		.ask = ask,
		.zone = sim->partitions[move->to].nodes->zone,
		.home = sim->partitions[move->from].nodes,
		.view = view,
		.allow = allow,
		.stance = { ask->member, ask->partition,
			    guest_can_be_recalled(sim->site, ask, allow),
			    allow & ALLOW_PREEMPT && ask->may_preempt },
		.end = sim->now + ask->limit +
		       guest_margin(sim->site, ask->partition),
		.horizon = sim->now + recall_horizon(move->job),
	};
}

/* Whether the rule has no other way left to ask for the same job. */
static bool is_last_try(const move_t *move, const partition_view_t *view,
			reason_t reason)
{
	return !(rule_allowance_for(reason) & move->withheld) &&
	       (move->way == WAY_PREEMPT || view->preemptable.cpus <= 0);
}

reason_t mover_try(mover_t *mover, const move_t *move,
		   const partition_view_t *view)
{
	start_t *start = &mover->start;
	reason_t reason = mover_check(mover, move, start);
	attempt_t attempt;

	if (reason)
		return reason;
	attempt = attempt_of(mover, move, view);
	guest_plan_open(mover->plan, attempt.stance);
	if (move->way == WAY_PREEMPT)
		reason = allocate_by_preemption(&attempt);
	else
		reason = find_nodes(&attempt) ?: allocate(&attempt);
	if (!reason) {
		start->keeps_plan = !stance_bends_plan(attempt.stance);
		mover->sim->result->queued_twice += move->way == WAY_PREEMPT;
		sim_start(mover->sim, start);
	} else if (is_last_try(move, view, reason)) {
		remember(mover, start->entry, move->to, reason);
	}
	return reason;
}
