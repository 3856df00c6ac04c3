#include "contrib/cli/replay/openings.h"

enum {
	/* From this length on, a queue's index is asked before it is walked. */
	LONG_QUEUE = 16,
	/* After so many changes, the end of a queue's front is found afresh. */
	FRONT_CHANGES = 100
};

typedef struct {
	uint64_t routes; /* as of an entry, for all that have waited lately */
	queued_t front_end;
	uint64_t front_until; /* in the changes of its zone */
} donor_t;

struct openings {
	sim_t *sim;
	guest_terms_t *terms;
	const mover_t *mover;
	route_tally_t *routes;
	donor_t *donors;
	VECTOR(int) roomy;	  /* receivers */
	resources_t *preemptable; /* by receiver */

	/* The donor at hand */
	int donor;
	VECTOR(int) open;
	uint64_t open_routes;
};

/* Routes from the 65th on share their bits with earlier ones. */
static uint64_t bit_of(const openings_t *openings, int from, int to)
{
	return (uint64_t) 1 << route_place(openings->routes, from, to) % 64;
}

static void find_routes(void *context, entry_t *entry)
{
	openings_t *openings = context;
	const sim_t *sim = openings->sim;
	const partition_settings_t *home =
		sim->partitions[entry->partition].settings;
	bool is_pinned = home->give_count && guest_is_pinned(sim, entry);
	ask_t ask;

	for (int i = 0; i < home->give_count; i++) {
		int to = home->give[i];
		reason_t reason =
			is_pinned ? REASON_OPTED_OUT
				  : guest_lasting_objection(openings->terms,
							    entry, to, &ask);

		route_note_job(openings->routes, entry->partition, to, reason);
		if (!reason)
			entry->routes |= bit_of(openings, entry->partition, to);
	}
	openings->donors[entry->partition].routes |= entry->routes;
}

openings_t *openings_new(sim_t *sim, guest_terms_t *terms, const mover_t *mover,
			 route_tally_t *routes)
{
	openings_t *openings = g_new(openings_t, 1);

	*openings =
		(openings_t){ .sim = sim,
			      .terms = terms,
			      .mover = mover,
			      .routes = routes,
			      .preemptable =
				      g_new0(resources_t, sim->partition_count),
			      .donors = g_new0(donor_t, sim->partition_count) };
	sim->waiting.newcomers = (newcomer_listener_t){ find_routes, openings };
	return openings;
}

void openings_free(openings_t *openings)
{
	g_free(openings->donors);
	g_free(openings->preemptable);
	g_free(openings->roomy.items);
	g_free(openings->open.items);
	g_free(openings);
}

/* By QOS it depends on the guest, so there all that yield count. */
static bool yields_to_guests(const openings_t *openings, uint32_t job, int to)
{
	const sim_t *sim = openings->sim;
	doors_t doors = guest_doors(openings->terms, to);

	for (int i = doors.first; i < doors.first + doors.count; i++)
		if (sim->site->preemption == PREEMPT_BY_QOS ||
		    site_partition(sim->site, i)->tier >
			    site_partition(sim->site, sim->runs_in[job])->tier)
			return true;
	return false;
}

static resources_t count_preemptable(const openings_t *openings, int to)
{
	const sim_partition_t *receiver = &openings->sim->partitions[to];
	const zone_t *zone = receiver->nodes->zone;
	resources_t sum = { 0 };

	if (!(receiver->settings->allow & ALLOW_PREEMPT))
		return sum;
	node_set_each (node, &zone->yielding) {
		if (!node_set_has(&receiver->nodes->nodes, node))
			continue;
		zone_each_part_on (index, zone, node) {
			const node_job_t *held = &zone->table.jobs.items[index];
			const part_t *part = &zone->parts.items[index];

			if (part->yields && !held->is_guest &&
			    yields_to_guests(openings, part->job, to))
				sum = resources_add(sum, held->amount);
		}
	}
	return sum;
}

resources_t openings_preemptable(const openings_t *openings, int to)
{
	return openings->preemptable[to];
}

static double free_cpus(const openings_t *openings, int to)
{
	const sim_partition_t *partition = &openings->sim->partitions[to];

	return partition->cpus - partition->nodes->used.cpus +
	       openings->preemptable[to].cpus;
}

bool openings_begin(openings_t *openings)
{
	const sim_t *sim = openings->sim;

	openings->roomy.count = 0;
	for (int i = 0; sim->waiting.entry_count && i < sim->partition_count;
	     i++) {
		if (!sim->partitions[i].settings->take_count)
			continue;
		openings->preemptable[i] = count_preemptable(openings, i);
		if (free_cpus(openings, i) > 0 &&
		    !scheduler_awaits_cycle(&sim->scheduler,
					    sim->partitions[i].nodes->zone))
			*vector_push(openings->roomy) = i;
	}
	return openings->roomy.count;
}

/* Otherwise backfill's plan may keep nodes that a guest could have. */
static bool needs_a_hole(const openings_t *openings, int to)
{
	const sim_t *sim = openings->sim;

	return !guests_are_recalled(openings->terms, to) &&
	       !(sim->partitions[to].settings->allow & ALLOW_PREEMPT &&
		 sim->site->preemption != PREEMPT_NEVER);
}

static opening_t opening_in(const openings_t *openings, int receiver)
{
	sim_t *sim = openings->sim;
	doors_t doors = guest_doors(openings->terms, receiver);
	opening_t opening =
		backfill_opening(&sim->scheduler.backfill, receiver, sim->now);

	/* A guest that may overrun without end fits only an endless hole. */
	if (doors.count == 1)
		opening.now += MIN(guest_margin(sim->site, doors.first), 1e12);
	return opening;
}

static uint64_t changes_of(const sim_t *sim, int partition)
{
	return sim->scheduler
		.changes[sim->partitions[partition].nodes->zone->index];
}

static bool is_in_front(const openings_t *openings, const queued_t *queued)
{
	const donor_t *donor = &openings->donors[openings->donor];

	return changes_of(openings->sim, openings->donor) >=
		       donor->front_until ||
	       !queued_before(&donor->front_end, queued);
}

/* Plans for one more of the receiver's jobs, until its holes change. */
static bool narrow_holes(const openings_t *openings, int receiver)
{
	sim_t *sim = openings->sim;
	backfill_t *backfill = &sim->scheduler.backfill;
	const zone_t *zone = sim->partitions[receiver].nodes->zone;
	const plan_t *plan = backfill_plan(backfill, zone);
	uint64_t version = plan->version;

	/* Planning could park a job of the queue that is being walked. */
	if (!scheduler_has_queue(&sim->scheduler, zone) ||
	    !needs_a_hole(openings, receiver) ||
	    zone == sim->partitions[openings->donor].nodes->zone)
		return false;
	while (plan->version == version)
		if (!backfill_plan_more(backfill, zone, sim->now))
			return false;
	return true;
}

static bool may_take_any(const openings_t *openings, const queue_t *queue,
			 int to)
{
	if (queue->length < LONG_QUEUE || !needs_a_hole(openings, to))
		return true;
	for (;;) {
		opening_t opening = opening_in(openings, to);
		const queued_t *first = queue_first_fit(queue, NULL, &opening);

		if (!first || !is_in_front(openings, first))
			return false;
		/* The first reservation rules out the most. */
		if (opening.holes->items[opening.holes->count - 1].until <
			    INFINITY ||
		    !narrow_holes(openings, to))
			return true;
	}
}

double openings_for(openings_t *openings, int from)
{
	const sim_t *sim = openings->sim;
	const queue_t *queue = &sim->partitions[from].line->queue;
	donor_t *donor = &openings->donors[from];
	uint32_t narrowest = queue_narrowest(queue);
	double cpus = 0;

	openings->donor = from;
	openings->open.count = openings->open_routes = 0;
	if (!sim->partitions[from].line->jobs)
		donor->routes = 0;
	for (size_t i = 0; queue->length && i < openings->roomy.count; i++) {
		int to = openings->roomy.items[i];

		if (route_place(openings->routes, from, to) < 0 ||
		    !(donor->routes & bit_of(openings, from, to)) ||
		    free_cpus(openings, to) < narrowest ||
		    !may_take_any(openings, queue, to))
			continue;
		*vector_push(openings->open) = to;
		openings->open_routes |= bit_of(openings, from, to);
		cpus += free_cpus(openings, to);
	}
	return cpus;
}

static bool fits_a_hole(const openings_t *openings, const entry_t *entry,
			int to)
{
	opening_t opening;

	if (!needs_a_hole(openings, to))
		return true;
	opening = opening_in(openings, to);
	return opening_fits(&opening, &entry->queued);
}

static bool admits(openings_t *openings, const entry_t *entry, int to)
{
	route_result_t *route;
	bool fits;

	if (entry->queued.width.cpus > free_cpus(openings, to) ||
	    !(entry->routes & bit_of(openings, entry->partition, to)) ||
	    !fits_a_hole(openings, entry, to) ||
	    mover_has_refused(openings->mover, entry, to))
		return false;
	do
		fits = fits_a_hole(openings, entry, to);
	while (fits && narrow_holes(openings, to));
	route = route_of(openings->routes, entry->partition, to);
	/* Unless the checks of a move have more to say. */
	if (route->passing == REASON_NO_NODES ||
	    route->passing == REASON_PLANNED)
		route->passing = fits ? REASON_BELOW_T2 : REASON_PLANNED;
	return fits;
}

bool openings_admit(openings_t *openings, const entry_t *entry)
{
	if (!(entry->routes & openings->open_routes))
		return false;
	vector_each (to, openings->open)
		if (admits(openings, entry, *to))
			return true;
	return false;
}

reason_t openings_objection(openings_t *openings, const entry_t *entry, int to)
{
	ask_t ask;
	reason_t reason =
		guest_lasting_objection(openings->terms, entry, to, &ask);

	if (reason)
		return reason;
	return fits_a_hole(openings, entry, to) &&
			       !mover_has_refused(openings->mover, entry, to)
		       ? REASON_NONE
		       : REASON_NO_NODES;
}

void openings_walked(openings_t *openings, const queued_t *last)
{
	donor_t *donor = &openings->donors[openings->donor];

	donor->front_until = 0;
	if (!last->next)
		return;
	donor->front_end = *last;
	donor->front_until =
		changes_of(openings->sim, openings->donor) + FRONT_CHANGES;
}
