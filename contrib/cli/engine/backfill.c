#include "contrib/cli/engine/backfill.h"

enum {
	/* Without a limit on the depth, the queue's index is faster from here.
	 */
	LONGEST_WALK = 8
};

typedef struct backfill_zone {
	plan_t plan;
	entry_t last_planned; /* a copy; of all its partitions, if it has a plan
			       */
	bool has_due_jobs;    /* planned for now, but between two cycles */
	bool has_gone_jobs; /* planned here, but started elsewhere in this cycle
			     */
} backfill_zone_t;

typedef struct {
	holes_t holes;
	uint64_t version; /* of the plan that they are from */
} known_holes_t;

typedef struct backfill_partition {
	queued_t *last_planned;
	queued_t *last_refused; /* none up to this one can start */
	unsigned reserved;
	known_holes_t idle, by_preemption;
} backfill_partition_t;

void backfill_init(backfill_t *backfill)
{
	const zones_t *zones = backfill->zones;

	depth_init(&backfill->depth, backfill->waiting, &backfill->options);
	backfill->of_zone = g_new0(backfill_zone_t, zones->all.count);
	backfill->of_partition =
		g_new0(backfill_partition_t, zones->partition_count);
	vector_each (zone, zones->all)
		plan_init(&backfill->of_zone[zone->index].plan, zone,
			  &backfill->options);
}

void backfill_destroy(backfill_t *backfill)
{
	vector_each (zone, backfill->zones->all)
		plan_destroy(&backfill->of_zone[zone->index].plan);
	for (int i = 0; i < backfill->zones->partition_count; i++) {
		g_free(backfill->of_partition[i].idle.holes.items);
		g_free(backfill->of_partition[i].by_preemption.holes.items);
	}
	depth_destroy(&backfill->depth);
	g_free(backfill->of_zone);
	g_free(backfill->of_partition);
}

static const zone_t *zone_of(const backfill_t *backfill, int partition)
{
	return backfill->zones->partitions[partition].zone;
}

static backfill_zone_t *state_of(const backfill_t *backfill, int partition)
{
	return &backfill->of_zone[zone_of(backfill, partition)->index];
}

const plan_t *backfill_plan(const backfill_t *backfill, const zone_t *zone)
{
	return &backfill->of_zone[zone->index].plan;
}

/* Changes */

void backfill_forget(backfill_t *backfill, const zone_t *zone)
{
	backfill_zone_t *state = &backfill->of_zone[zone->index];

	plan_clear(&state->plan);
	state->has_due_jobs = state->has_gone_jobs = false;
	vector_each (index, zone->partitions) {
		backfill_partition_t *partition =
			&backfill->of_partition[*index];

		partition->last_planned = partition->last_refused = NULL;
		partition->reserved = 0;
	}
}

static bool is_up_to(const queued_t *queued, const queued_t *last)
{
	return last && !queued_before(last, queued);
}

static bool gets_no_reservation(const backfill_t *backfill, int partition)
{
	return backfill->options.reservations &&
	       backfill->of_partition[partition].reserved >=
		       backfill->options.reservations;
}

void backfill_added(backfill_t *backfill, const entry_t *entry)
{
	backfill_partition_t *partition =
		&backfill->of_partition[entry->partition];
	const backfill_zone_t *state = state_of(backfill, entry->partition);

	if (state->plan.reservations.count &&
	    entry_before(entry, &state->last_planned))
		backfill_forget(backfill, zone_of(backfill, entry->partition));
	else if (is_up_to(&entry->queued, partition->last_refused))
		partition->last_refused = entry->queued.previous;
}

bool backfill_removing(backfill_t *backfill, const entry_t *entry,
		       bool keeps_plan)
{
	backfill_partition_t *partition =
		&backfill->of_partition[entry->partition];
	bool was_planned = is_up_to(&entry->queued, partition->last_planned);

	if (partition->last_planned == &entry->queued)
		partition->last_planned = entry->queued.previous;
	if (partition->last_refused == &entry->queued)
		partition->last_refused = entry->queued.previous;
	if (was_planned && keeps_plan)
		state_of(backfill, entry->partition)->has_gone_jobs = true;
	else if (was_planned)
		backfill_forget(backfill, zone_of(backfill, entry->partition));
	return was_planned;
}

bool backfill_end_cycle(backfill_t *backfill, const zone_t *zone)
{
	bool is_stale = backfill->of_zone[zone->index].has_gone_jobs;

	if (is_stale)
		backfill_forget(backfill, zone);
	return is_stale;
}

void backfill_started(backfill_t *backfill, const start_t *start, double end)
{
	int partition = start->ask.partition;

	if (start->keeps_plan)
		plan_occupy(&state_of(backfill, partition)->plan,
			    &start->placement, end);
	else
		backfill_forget(backfill, zone_of(backfill, partition));
}

/* Holes */

static void add_room(width_t *room, width_t more)
{
	room->cpus += more.cpus;
	room->gpus += more.gpus;
	room->node_cpus = MAX(room->node_cpus, more.node_cpus);
	room->node_memory = MAX(room->node_memory, more.node_memory);
}

/* Each has only its own nodes' room so far. */
static void add_to_holes(holes_t *holes, double until, resources_t free)
{
	size_t at = holes->count;
	hole_t *hole;

	while (at && holes->items[at - 1].until < until)
		at--;
	if (!at || holes->items[at - 1].until != until) {
		size_t behind = holes->count - at++;

		hole = vector_push(*holes) - behind;
		memmove(hole + 1, hole, behind * sizeof(*hole));
		*hole = (hole_t){ .until = until };
	}
	add_room(&holes->items[at - 1].room,
		 (width_t){ free.cpus, free.gpus, free.cpus, free.memory });
}

static void find_holes(holes_t *holes, const zone_partition_t *partition,
		       const double *needed, bool by_preemption)
{
	const zone_t *zone = partition->zone;

	holes->count = 0;
	for (int i = 0; i < zone->roomy.word_count; i++) {
		uint64_t word = zone->roomy.words[i] |
				(by_preemption ? zone->yielding.words[i] : 0);

		for (word &= partition->nodes.words[i]; word;
		     word &= word - 1) {
			int node = 64 * i + __builtin_ctzll(word);
			resources_t free = node_free(&zone->table.nodes[node]);

			add_to_holes(
				holes, needed[node],
				by_preemption
					? resources_add(free,
							zone->yielded[node])
					: free);
		}
	}
	for (size_t i = 1; i < holes->count; i++)
		add_room(&holes->items[i].room, holes->items[i - 1].room);
}

static opening_t opening_of(backfill_t *backfill, int index, double now,
			    bool by_preemption)
{
	backfill_partition_t *partition = &backfill->of_partition[index];
	known_holes_t *known =
		by_preemption ? &partition->by_preemption : &partition->idle;
	const plan_t *plan = &state_of(backfill, index)->plan;
	const holes_t *holes = plan_holes(plan);

	if (!holes && known->version != plan->version)
		find_holes(&known->holes, &backfill->zones->partitions[index],
			   plan->needed, by_preemption);
	known->version = plan->version;
	return (opening_t){ holes ?: &known->holes, now,
			    backfill->speeds ? backfill->speeds[index] : 1 };
}

opening_t backfill_opening(backfill_t *backfill, int partition, double now)
{
	return opening_of(backfill, partition, now, false);
}

/* Planning */

static entry_t *next_to_plan(backfill_t *backfill, int partition, double now)
{
	queued_t *next =
		queue_next(&backfill->waiting->lines[partition].queue,
			   backfill->of_partition[partition].last_planned);

	if (gets_no_reservation(backfill, partition))
		return NULL;
	for (; next; next = next->next) {
		reach_t reach =
			depth_reach(&backfill->depth, entry_of(next), now);

		if (reach != DEPTH_SKIPPED)
			return reach == DEPTH_REACHED ? entry_of(next) : NULL;
	}
	return NULL;
}

/* Returns the reservation, or NULL if no job before that one lacks its own. */
static const reservation_t *plan_next(backfill_t *backfill, const zone_t *zone,
				      const entry_t *before, double now)
{
	backfill_zone_t *state = &backfill->of_zone[zone->index];
	const reservation_t *reservation;
	entry_t *entry;
	ask_t ask;

	do {
		entry = NULL;
		vector_each (index, zone->partitions)
			entry = entry_earlier(
				entry, next_to_plan(backfill, *index, now));
		if (!entry || (before && !entry_before(entry, before)))
			return NULL;
		ask_of(backfill->waiting->asks, entry->queued.job,
		       entry->partition, &ask);
	} while (waiting_park(backfill->waiting, entry, &ask));
	reservation = plan_reserve(&state->plan, &ask, now);
	state->last_planned = *entry;
	backfill->of_partition[entry->partition].last_planned = &entry->queued;
	backfill->of_partition[entry->partition].reserved +=
		reservation->node_count > 0;
	return reservation;
}

static bool plan_ahead(backfill_t *backfill, const zone_t *zone,
		       const entry_t *before, double now)
{
	const reservation_t *reservation =
		plan_next(backfill, zone, before, now);

	if (reservation && reservation->start <= now)
		backfill->of_zone[zone->index].has_due_jobs = true;
	return reservation;
}

bool backfill_plan_more(backfill_t *backfill, const zone_t *zone, double now)
{
	return plan_ahead(backfill, zone, NULL, now);
}

/* Starting */

/* The next job that fits a hole, by its size alone. */
static entry_t *next_hopeful(backfill_t *backfill, int index, double now)
{
	backfill_partition_t *partition = &backfill->of_partition[index];
	const zone_partition_t *nodes = &backfill->zones->partitions[index];
	const queue_t *queue = &backfill->waiting->lines[index].queue;
	size_t bound = depth_bound(&backfill->depth);
	queued_t *after = partition->last_refused;
	opening_t opening;

	if (partition->last_planned &&
	    !is_up_to(partition->last_planned, after))
		after = partition->last_planned;
	if (!queue_next(queue, after) ||
	    !may_fit(nodes, queue_narrowest(queue)))
		return NULL;
	opening = opening_of(backfill, index, now, nodes->zone->yielding_count);
	for (size_t left = bound == SIZE_MAX ? LONGEST_WALK : bound; left;
	     left--) {
		queued_t *next = queue_next(queue, after);

		if (!next || opening_fits(&opening, next)) {
			partition->last_refused = after;
			return entry_of(next);
		}
		after = next;
	}
	if (bound != SIZE_MAX)
		return NULL;
	after = queue_first_fit(queue, after, &opening);
	partition->last_refused = after ? after->previous : queue->last;
	return entry_of(after);
}

static entry_t *next_candidate(backfill_t *backfill, int partition, double now)
{
	entry_t *entry;

	while ((entry = next_hopeful(backfill, partition, now))) {
		reach_t reach = depth_reach(&backfill->depth, entry, now);

		if (reach != DEPTH_SKIPPED)
			return reach == DEPTH_REACHED ? entry : NULL;
		backfill->of_partition[partition].last_refused = &entry->queued;
	}
	return NULL;
}

static fit_terms_t terms_of(const plan_t *plan, double now)
{
	return (fit_terms_t){ .needed = plan->reservations.count ? plan->needed
								 : NULL,
			      .holes = plan_holes(plan),
			      .now = now };
}

/* Plans for the jobs before it, for as long as they leave it room. */
static bool fits_in_turn(backfill_t *backfill, const entry_t *entry,
			 const ask_t *ask, double now, bool is_cycle)
{
	const zone_t *zone = zone_of(backfill, ask->partition);
	const plan_t *plan = backfill_plan(backfill, zone);

	while (fit_now(backfill->fitter, ask, terms_of(plan, now), NULL)) {
		uint64_t version = plan->version;

		while (plan->version == version)
			if (is_cycle ? !plan_next(backfill, zone, entry, now)
				     : !plan_ahead(backfill, zone, entry, now))
				return true;
	}
	return false;
}

bool backfill_find(backfill_t *backfill, const zone_t *zone, double now,
		   start_t *start)
{
	const backfill_zone_t *state = &backfill->of_zone[zone->index];

	if (state->has_due_jobs)
		backfill_forget(backfill, zone);
	for (;;) {
		entry_t *entry = NULL;

		vector_each (index, zone->partitions)
			entry = entry_earlier(
				entry, next_candidate(backfill, *index, now));
		if (!entry)
			return false;
		ask_of(backfill->waiting->asks, entry->queued.job,
		       entry->partition, &start->ask);
		if (waiting_park(backfill->waiting, entry, &start->ask))
			continue;
		start->entry = entry;
		start->keeps_plan = true;
		if (fits_in_turn(backfill, entry, &start->ask, now, true) &&
		    fit_now(backfill->fitter, &start->ask,
			    terms_of(&state->plan, now), &start->placement))
			return true;
		backfill->of_partition[entry->partition].last_refused =
			&entry->queued;
	}
}

static bool is_due(const plan_t *plan, const entry_t *entry, double now)
{
	vector_each (reservation, plan->reservations)
		if (reservation->job == entry->queued.job &&
		    reservation->partition == entry->partition)
			return reservation->start <= now;
	return false;
}

bool backfill_would_start(backfill_t *backfill, const entry_t *entry,
			  double now)
{
	const backfill_partition_t *partition =
		&backfill->of_partition[entry->partition];
	const backfill_zone_t *state = state_of(backfill, entry->partition);
	ask_t ask;

	if (backfill->options.interval == INFINITY ||
	    !may_fit(&backfill->zones->partitions[entry->partition],
		     entry->queued.width.cpus))
		return false;
	if (is_up_to(&entry->queued, partition->last_planned))
		return state->has_due_jobs && is_due(&state->plan, entry, now);
	if (is_up_to(&entry->queued, partition->last_refused) ||
	    depth_reach(&backfill->depth, entry, now) != DEPTH_REACHED)
		return false;
	ask_of(backfill->waiting->asks, entry->queued.job, entry->partition,
	       &ask);
	return fits_in_turn(backfill, entry, &ask, now, false);
}
