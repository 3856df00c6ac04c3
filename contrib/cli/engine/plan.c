#include "contrib/cli/engine/plan.h"

#include "model/heap.h"

enum {
	FIRST_WINDOW = 30, /* seconds; see model/end_windows.h */
	/* Of the running jobs around a window's end. Among more, one hardly
	 * counts. */
	MOST_LOOKED_AT = 32
};

/*
 * A time at which a node gains room: now, as a running job ends, or as a
 * reservation does. A step is brought up to date only when it looks useful, so
 * until and free may be too hopeful.
 */
typedef struct {
	double from, until; /* the node's next reservation */
	resources_t free;
	int node;
	uint16_t holds, starts; /* the node's counts, when it was up to date */
	bool is_end;		/* of a running job */
} step_t;

/* A node's time in one reservation. */
typedef struct {
	double from, until;
	int next; /* on the same node, or -1 */
} hold_t;

typedef struct {
	resources_t released; /* by the running jobs that have their steps */
	int first_hold;	      /* or -1 */
	int offer;	      /* its place among the offers, if that says so */
	uint16_t holds, starts;
	bool is_touched;
} planned_node_t;

/* The end of a reservation that has no steps yet. */
typedef struct {
	double time;
	size_t reservation;
} comeback_t;

typedef struct planner {
	const zone_t *zone;
	const backfill_options_t *options;
	planned_node_t *nodes;
	VECTOR(int) touched;
	VECTOR(hold_t) holds;

	/* All steps up to the frontier, in order; made as they are needed. */
	VECTOR(step_t) steps;
	bool has_begun;
	double frontier;
	size_t next_running;
	VECTOR(comeback_t) comebacks; /* a heap */

	/* Scratch */
	node_offers_t offers, ordered;
	node_set_t offered;
	placement_t placement;
} planner_t;

void plan_init(plan_t *plan, const zone_t *zone,
	       const backfill_options_t *options)
{
	int count = zone->table.node_count;
	planner_t *planner = g_new0(planner_t, 1);

	planner->zone = zone;
	planner->options = options;
	planner->nodes = g_new(planned_node_t, count);
	planner->offered = zone_new_set(zone);
	*plan = (plan_t){ .needed = g_new(double, count),
			  .pool.zone = zone,
			  .planner = planner };
	for (int n = 0; n < count; n++)
		*vector_push(planner->touched) = n;
	plan_clear(plan);
}

void plan_destroy(plan_t *plan)
{
	planner_t *planner = plan->planner;

	g_free(planner->nodes);
	g_free(planner->touched.items);
	g_free(planner->holds.items);
	g_free(planner->steps.items);
	g_free(planner->comebacks.items);
	g_free(planner->offers.items);
	g_free(planner->ordered.items);
	g_free(planner->offered.words);
	g_free(planner->placement.items);
	g_free(planner);
	pool_plan_destroy(&plan->pool);
	g_free(plan->needed);
	g_free(plan->reservations.items);
	g_free(plan->nodes.items);
}

void plan_clear(plan_t *plan)
{
	planner_t *planner = plan->planner;

	vector_each (node, planner->touched) {
		planner->nodes[*node] = (planned_node_t){ .first_hold = -1 };
		plan->needed[*node] = INFINITY;
	}
	planner->touched.count = planner->holds.count = 0;
	planner->steps.count = planner->comebacks.count = 0;
	planner->has_begun = false;
	pool_plan_clear(&plan->pool);
	plan->reservations.count = plan->nodes.count = 0;
	plan->version++;
}

static planned_node_t *touch(planner_t *planner, int index)
{
	planned_node_t *node = &planner->nodes[index];

	if (!node->is_touched)
		*vector_push(planner->touched) = index;
	node->is_touched = true;
	return node;
}

/* The steps */

/* When the node's next reservation begins; in the past, if one is under way. */
static double next_hold(const planner_t *planner, int node, double time)
{
	for (int i = planner->nodes[node].first_hold; i >= 0;
	     i = planner->holds.items[i].next)
		if (planner->holds.items[i].until > time)
			return planner->holds.items[i].from;
	return INFINITY;
}

/* Puts it last. One that is behind the frontier must then be sorted in. */
static void add_step(planner_t *planner, int index, double from, bool is_end)
{
	const planned_node_t *node = &planner->nodes[index];
	double until = next_hold(planner, index, from);
	const zone_t *zone = planner->zone;

	if (until <= from)
		return;
	*vector_push(planner->steps) = (step_t){
		.from = from,
		.until = until,
		.free = from < planner->frontier
				? zone_free_at(zone, index, from, false)
				: resources_add(
					  node_free(&zone->table.nodes[index]),
					  node->released),
		.node = index,
		.holds = node->holds,
		.starts = node->starts,
		.is_end = is_end,
	};
}

/* Moves the steps from first on, which are all at one time, to their place. */
static void sort_in(planner_t *planner, size_t first)
{
	size_t count = planner->steps.count - first, low = 0, high = first;
	step_t *steps;

	if (!count)
		return;
	vector_reserve(planner->steps, count);
	steps = planner->steps.items;
	while (low < high) {
		size_t middle = (low + high) / 2;

		if (steps[middle].from <= steps[first].from)
			low = middle + 1;
		else
			high = middle;
	}
	memmove(steps + low + count, steps + low,
		(first - low + count) * sizeof(step_t));
	memcpy(steps + low, steps + first + count, count * sizeof(step_t));
}

static void begin(planner_t *planner, double now)
{
	const zone_t *zone = planner->zone;

	planner->has_begun = true;
	planner->frontier = now;
	planner->next_running = 0;
	for (int i = 0; i < zone->roomy.word_count; i++)
		for (uint64_t word =
			     zone->roomy.words[i] | zone->yielding.words[i];
		     word; word &= word - 1)
			add_step(planner, 64 * i + __builtin_ctzll(word), now,
				 false);
}

static bool comes_back_first(const void *a, const void *b)
{
	return ((const comeback_t *) a)->time < ((const comeback_t *) b)->time;
}

static heap_t comebacks_of(const planner_t *planner)
{
	return (heap_t){ planner->comebacks.items, planner->comebacks.count,
			 sizeof(comeback_t), comes_back_first };
}

static void add_comeback_steps(const plan_t *plan, comeback_t comeback)
{
	const reservation_t *reservation =
		&plan->reservations.items[comeback.reservation];

	for (size_t i = 0; i < reservation->node_count; i++)
		add_step(plan->planner,
			 plan->nodes.items[reservation->first_node + i],
			 comeback.time, false);
}

/* The next running job that has no steps, or NULL. */
static const running_t *next_running(planner_t *planner)
{
	const zone_t *zone = planner->zone;

	for (; planner->next_running < zone->running.count;
	     planner->next_running++)
		if (zone->running.items[planner->next_running].first_part >= 0)
			return &zone->running.items[planner->next_running];
	return NULL;
}

static void add_end_steps(planner_t *planner, const running_t *job)
{
	const zone_t *zone = planner->zone;

	zone_each_part (part, zone, job) {
		const node_job_t *held = &zone->table.jobs.items[part];
		planned_node_t *node = touch(planner, held->node);

		node->released = resources_add(node->released, held->amount);
		add_step(planner, held->node, job->end, true);
	}
}

/* Moves the frontier on to the next end. Returns false if there is none. */
static bool advance(const plan_t *plan)
{
	planner_t *planner = plan->planner;
	const running_t *job = next_running(planner);
	double time = job ? job->end : INFINITY;

	if (planner->comebacks.count)
		time = MIN(time, planner->comebacks.items[0].time);
	if (time == INFINITY)
		return false;
	planner->frontier = time;
	for (; job && job->end == time; job = next_running(planner)) {
		add_end_steps(planner, job);
		planner->next_running++;
	}
	while (planner->comebacks.count &&
	       planner->comebacks.items[0].time == time) {
		add_comeback_steps(plan, planner->comebacks.items[0]);
		heap_pop(comebacks_of(planner));
		planner->comebacks.count--;
	}
	return true;
}

static const step_t *step_at(const plan_t *plan, size_t index)
{
	while (index == plan->planner->steps.count)
		if (!advance(plan))
			return NULL;
	return &plan->planner->steps.items[index];
}

static void refresh(const planner_t *planner, step_t *step)
{
	const planned_node_t *node = &planner->nodes[step->node];

	if (step->holds != node->holds)
		step->until = next_hold(planner, step->node, step->from);
	if (step->starts != node->starts)
		step->free = zone_free_at(planner->zone, step->node, step->from,
					  false);
	step->holds = node->holds;
	step->starts = node->starts;
}

static void drop_closed_steps(planner_t *planner, double now)
{
	size_t kept = 0;

	vector_each (step, planner->steps)
		if (step->until > MAX(step->from, now))
			planner->steps.items[kept++] = *step;
	planner->steps.count = kept;
}

/* The search for one job's start */

typedef struct {
	planner_t *planner;
	const ask_t *ask;
	double now;
	bool has_news; /* it may fit, by the steps since its last try */
	double start;  /* of its next try, if so */
	/* Of the running jobs on its nodes, and of those that it waits for */
	double first_end, last_end;
	share_memo_t memo;
	size_t closed; /* steps that are of no use to any job */
} search_t;

static void set_offer(planner_t *planner, offer_t offer)
{
	node_offers_t *offers = &planner->offers;
	int *index = &planner->nodes[offer.node].offer;
	offer_t *old;

	if ((size_t) *index >= offers->count ||
	    offers->items[*index].node != offer.node) {
		*index = (int) offers->count;
		node_offers_add(offers, offer);
		return;
	}
	old = &offers->items[*index];
	offers->tally.sum = resources_add(
		offers->tally.sum, resources_sub(offer.share, old->share));
	*old = offer;
}

/* Whether the job runs on a node on which the waiting one is being tried. */
static bool is_in_the_way(const search_t *search, const running_t *job)
{
	const zone_t *zone = search->planner->zone;

	zone_each_part (part, zone, job) {
		int node = zone->table.jobs.items[part].node;

		if (node_set_has(search->ask->nodes, node) &&
		    next_hold(search->planner, node, search->start) >=
			    search->start + search->ask->limit)
			return true;
	}
	return false;
}

/* The nearest end of such a job, from a place in the list on, or else NAN. */
static double end_in_the_way(const search_t *search, size_t place, int way)
{
	const running_list_t *running = &search->planner->zone->running;

	for (int i = 0; i < MOST_LOOKED_AT && place < running->count;
	     i++, place += way)
		if (is_in_the_way(search, &running->items[place]))
			return running->items[place].end;
	return NAN;
}

static double end_of_window(const search_t *search, double time)
{
	double step = search->planner->options->window_step;
	double origin =
		FIRST_WINDOW * (floor(search->first_end / FIRST_WINDOW) + 1);
	double width = FIRST_WINDOW, beyond = time - origin - width;

	if (step > 0 && beyond > 0)
		width += step * ceil(beyond / step);
	while (origin + width < time)
		width *= 2;
	return origin + width;
}

/*
 * When the select plugin would say that the job with this end has gone. It ends
 * jobs in batches, as model/end_windows.h describes. While any job of the
 * cluster ends within the window, it takes one more, however late that ends.
 */
static double end_of_batch(const search_t *search, double end)
{
	const zone_t *zone = search->planner->zone;
	size_t place = running_first_after(&zone->running, nextafter(end, 0));
	double before = end_in_the_way(search, place - 1, -1);
	double window, last, next;

	if (before >= search->first_end &&
	    end > end_of_window(search,
				running_next_end(zone->all_running, before)))
		return end;
	window = end_of_window(search, end);
	place = running_first_after(&zone->running, window);
	last = fmax(end_in_the_way(search, place - 1, -1), end);
	if (running_next_end(zone->all_running, last) > window)
		return last;
	next = end_in_the_way(search, place, 1);
	return fmax(next, last);
}

static void note_end(search_t *search, const step_t *step, bool is_of_use)
{
	const zone_t *zone = search->planner->zone;
	double end = step->from;

	if (!step->is_end) {
		/* The jobs that ran before the reservation count too. */
		end = is_of_use ? zone_last_end(zone, step->node, step->from)
				: -INFINITY;
		if (end == -INFINITY)
			return;
	}
	search->first_end = MIN(search->first_end, end);
	if (is_of_use)
		search->last_end = MAX(search->last_end, end);
}

static void use_step(search_t *search, const step_t *step, double from)
{
	planner_t *planner = search->planner;
	const ask_t *ask = search->ask;
	const zone_t *zone = planner->zone;
	bool preempts = ask->may_preempt && zone->yielded[step->node].cpus > 0;
	resources_t share = remembered_share(
		&search->memo, &ask->request, zone, step->node,
		preempts ? zone_free_at(zone, step->node, from, true)
			 : step->free);

	if (planner->options->merges_ends)
		note_end(search, step, share.cpus > 0 && !search->has_news);
	if (share.cpus <= 0)
		return;
	set_offer(planner, (offer_t){ step->node, share, step->until });
	if ((search->has_news && step->is_end) ||
	    !request_met(&ask->request, &planner->offers.tally))
		return;
	/* Slurm also tries it afresh whenever a reservation ends. */
	search->has_news = true;
	search->start = from;
	if (search->last_end > -INFINITY)
		search->start =
			fmax(from, end_of_batch(search, search->last_end));
}

static void look_at(search_t *search, step_t *step)
{
	double from = MAX(step->from, search->now);
	double end = from + search->ask->limit;

	if (step->until >= end &&
	    node_set_has(search->ask->nodes, step->node)) {
		refresh(search->planner, step);
		if (step->until >= end)
			use_step(search, step, from);
	}
	search->closed += step->until <= from;
}

/* A node that would do for an earlier start may be needed during this one. */
static void drop_overtaken_offers(const search_t *search)
{
	planner_t *planner = search->planner;
	node_offers_t *offers = &planner->offers;
	size_t count = offers->count;

	node_offers_clear(offers);
	for (size_t i = 0; i < count; i++) {
		offer_t offer = offers->items[i];

		if (offer.needed < search->start + search->ask->limit)
			continue;
		planner->nodes[offer.node].offer = (int) offers->count;
		node_offers_add(offers, offer);
	}
}

/* Of a pool it takes what comes free last, which leaves the most for now. */
static void order_offers(planner_t *planner)
{
	node_offers_t *offers = &planner->offers, *ordered = &planner->ordered;

	ordered->count = 0;
	ordered->tally = offers->tally;
	vector_reserve(*ordered, offers->count);
	if (!planner->zone->has_real_nodes || offers->count == 1) {
		for (size_t i = offers->count; i--;)
			ordered->items[ordered->count++] = offers->items[i];
		return;
	}
	node_set_clear(&planner->offered);
	vector_each (offer, *offers)
		node_set_add(&planner->offered, offer->node);
	node_set_each (node, &planner->offered)
		ordered->items[ordered->count++] =
			offers->items[planner->nodes[node].offer];
}

static bool try_start(search_t *search)
{
	planner_t *planner = search->planner;
	const request_t *request = &search->ask->request;

	search->has_news = false;
	drop_overtaken_offers(search);
	if (!request_met(request, &planner->offers.tally))
		return false;
	order_offers(planner);
	return place(&planner->placement, planner->zone, request,
		     &planner->ordered,
		     planner->zone->has_real_nodes ? PLACE_BEST_FIT
						   : PLACE_IN_ORDER);
}

/* Most steps are scraps, or holes that are too short. */
static size_t skip_useless(search_t *search, size_t index)
{
	const planner_t *planner = search->planner;
	const step_t *steps = planner->steps.items;
	double limit = search->ask->limit;
	bool all_count =
		search->ask->may_preempt || (planner->options->merges_ends &&
					     search->first_end == INFINITY);
	double cpus = all_count ? 0 : search->ask->request.per_node.cpus;
	size_t closed = 0;

	for (; index < planner->steps.count; index++) {
		const step_t *step = &steps[index];

		if ((step->until >= step->from + limit) &
		    (step->free.cpus >= cpus))
			break;
		closed += step->until <= step->from;
	}
	search->closed += closed;
	return index;
}

/* Leaves its nodes in the planner's placement. */
static double find_start(const plan_t *plan, search_t *search)
{
	double horizon = search->now + plan->planner->options->window;

	node_offers_clear(&plan->planner->offers);
	for (size_t i = 0;; i++) {
		const step_t *step = step_at(plan, i = skip_useless(search, i));
		double from = step ? step->from : INFINITY;

		if (search->has_news && from > search->start &&
		    try_start(search))
			return search->start <= horizon ? search->start
							: INFINITY;
		if (!step || (from > horizon && !search->has_news))
			return INFINITY;
		look_at(search, &plan->planner->steps.items[i]);
	}
}

/* The reservations */

static void add_hold(plan_t *plan, int index, double from, double until)
{
	planner_t *planner = plan->planner;
	planned_node_t *node = touch(planner, index);
	hold_t *hold = vector_push(planner->holds);
	int *link = &node->first_hold;

	while (*link >= 0 && planner->holds.items[*link].from < from)
		link = &planner->holds.items[*link].next;
	*hold = (hold_t){ from, until, *link };
	*link = (int) planner->holds.count - 1;
	node->holds++;
	*vector_push(plan->nodes) = index;
	if (from >= plan->needed[index])
		return;
	plan->needed[index] = from;
	plan->version += node_set_has(&planner->zone->roomy, index) ||
			 node_set_has(&planner->zone->yielding, index);
}

/* Slurm rounds both down, and keeps out a job that ends just at the start. */
static void round_to_slots(double resolution, double *from, double *until)
{
	if (resolution <= 0)
		return;
	*from = resolution * floor(*from / resolution);
	*until = MAX(resolution * floor(*until / resolution),
		     *from + resolution);
	*from -= 0.5;
}

static void hold_nodes(plan_t *plan, double from, double until)
{
	planner_t *planner = plan->planner;
	comeback_t comeback = { .reservation = plan->reservations.count - 1 };

	round_to_slots(planner->options->resolution, &from, &until);
	vector_each (portion, planner->placement)
		add_hold(plan, portion->node, from, until);
	comeback.time = until;
	if (until <= planner->frontier) {
		size_t first = planner->steps.count;

		add_comeback_steps(plan, comeback);
		sort_in(planner, first);
		return;
	}
	vector_reserve(planner->comebacks, 1);
	heap_push(comebacks_of(planner), &comeback);
	planner->comebacks.count++;
}

static void reserve_cpus(plan_t *plan, reservation_t *reservation,
			 const ask_t *ask, double now)
{
	uint32_t cpus = ask->request.total.cpus;
	double start = pool_plan_start(&plan->pool, cpus, ask->limit, now);

	reservation->start = start;
	if (start == INFINITY)
		return;
	reservation->node_count = 1;
	*vector_push(plan->nodes) = 0;
	plan->version +=
		pool_plan_reserve(&plan->pool, cpus, start, start + ask->limit);
}

static void reserve_nodes(plan_t *plan, reservation_t *reservation,
			  const ask_t *ask, double now)
{
	planner_t *planner = plan->planner;
	search_t search = { .planner = planner,
			    .ask = ask,
			    .now = now,
			    .first_end = INFINITY,
			    .last_end = -INFINITY };
	double start;

	if (!planner->has_begun)
		begin(planner, now);
	start = find_start(plan, &search);
	if (search.closed > 8 + planner->steps.count / 8)
		drop_closed_steps(planner, now);
	reservation->start = start;
	if (start < INFINITY) {
		reservation->node_count = planner->placement.count;
		hold_nodes(plan, start, start + ask->limit);
	}
}

const reservation_t *plan_reserve(plan_t *plan, const ask_t *ask, double now)
{
	reservation_t *reservation = vector_push(plan->reservations);

	*reservation = (reservation_t){ .job = ask->job,
					.partition = ask->partition,
					.first_node = plan->nodes.count };
	(plan->planner->zone->is_counted ? reserve_cpus : reserve_nodes)(
		plan, reservation, ask, now);
	return reservation;
}

void plan_occupy(plan_t *plan, const placement_t *placement, double end)
{
	planner_t *planner = plan->planner;
	size_t first = planner->steps.count;

	plan->version++;
	pool_plan_occupy(&plan->pool, placement->total.cpus, end);
	if (!planner->has_begun)
		return;
	planner->next_running =
		running_first_after(&planner->zone->running, planner->frontier);
	vector_each (portion, *placement) {
		planned_node_t *node = touch(planner, portion->node);

		node->starts++;
		if (end > planner->frontier)
			continue;
		node->released = resources_add(node->released, portion->amount);
		add_step(planner, portion->node, end, true);
	}
	sort_in(planner, first);
}
