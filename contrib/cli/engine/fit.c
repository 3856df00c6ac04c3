#include "contrib/cli/engine/fit.h"

static const zone_t *zone_of(const fitter_t *fitter, const ask_t *ask)
{
	return fitter->zones->partitions[ask->partition].zone;
}

static const membership_t *member_of(const fitter_t *fitter, uint32_t job)
{
	return membership_of(fitter->memberships, &fitter->jobs[job],
			     fitter->runs_in[job]);
}

static bool is_victim(const fitter_t *fitter, const ask_t *ask,
		      const part_t *part)
{
	return part->yields &&
	       memberships_preempt(fitter->memberships, ask->member,
				   ask->partition, member_of(fitter, part->job),
				   fitter->runs_in[part->job]);
}

static resources_t free_by_preemption(const fitter_t *fitter, const ask_t *ask,
				      int node)
{
	const zone_t *zone = zone_of(fitter, ask);
	resources_t free = node_free(&zone->table.nodes[node]);

	if (!node_set_has(&zone->yielding, node))
		return free;
	zone_each_part_on (part, zone, node)
		if (is_victim(fitter, ask, &zone->parts.items[part]))
			free = resources_add(
				free, zone->table.jobs.items[part].amount);
	return free;
}

/* An offer's needed stands here for its cost: the CPUs to be taken back. */
static void find_by_preemption(fitter_t *fitter, const ask_t *ask,
			       const room_search_t *search)
{
	const zone_t *zone = zone_of(fitter, ask);

	node_offers_clear(&fitter->offers);
	node_set_each (n, ask->nodes) {
		const node_t *node = &zone->table.nodes[n];
		resources_t share;

		if ((!node_set_has(&zone->roomy, n) &&
		     !node_set_has(&zone->yielding, n)) ||
		    (search->barred && node_set_has(search->barred, n)) ||
		    (search->needed && search->needed[n] < search->end))
			continue;
		share = usable_share(&ask->request, node,
				     free_by_preemption(fitter, ask, n));
		node_offers_add(
			&fitter->offers,
			(offer_t){ n, share,
				   MIN(share.cpus, ask->request.total.cpus) -
					   node_free(node).cpus });
	}
}

/* A pool's nodes are all the same, but for when they are needed. */
static place_by_t way_to_place(const fitter_t *fitter, const ask_t *ask,
			       fit_terms_t terms)
{
	if (!fitter->site->has_real_nodes)
		return terms.needed ? PLACE_SHORTEST_HOLE : PLACE_IN_ORDER;
	return site_partition(fitter->site, ask->partition)
			       ->is_least_loaded_first
		       ? PLACE_LARGEST
		       : PLACE_BEST_FIT;
}

static bool take_offers(fitter_t *fitter, const ask_t *ask,
			placement_t *placement, place_by_t by)
{
	return placement ? place(placement, zone_of(fitter, ask), &ask->request,
				 &fitter->offers, by)
			 : request_met(&ask->request, &fitter->offers.tally);
}

bool fit_now(fitter_t *fitter, const ask_t *ask, fit_terms_t terms,
	     placement_t *placement)
{
	const zone_t *zone = zone_of(fitter, ask);
	const room_search_t search = {
		&ask->request,		ask->nodes,
		terms.barred,		terms.needed,
		terms.now + ask->limit, ask->may_preempt
	};
	place_by_t by = way_to_place(fitter, ask, terms);

	if (terms.holes &&
	    holes_until(terms.holes, ask_width(ask)) < search.end)
		return false;
	node_offers_find(&fitter->offers, zone, &search,
			 placement && by != PLACE_IN_ORDER);
	if (take_offers(fitter, ask, placement, by))
		return true;
	if (!ask->may_preempt || !zone->yielding_count)
		return false;
	find_by_preemption(fitter, ask, &search);
	return take_offers(fitter, ask, placement, PLACE_SHORTEST_HOLE);
}

/* Of those of one rank, the newest job has the least to lose. */
static bool goes_first(const fitter_t *fitter, uint32_t job, uint32_t other)
{
	double rank = member_of(fitter, job)->victim_rank;
	double others = member_of(fitter, other)->victim_rank;

	return rank != others ? rank < others : job > other;
}

int fit_next_victim(const fitter_t *fitter, const ask_t *ask,
		    const portion_t *portion)
{
	const zone_t *zone = zone_of(fitter, ask);
	const part_t *parts = zone->parts.items;
	int victim = -1;

	if (resources_fit(portion->amount,
			  node_free(&zone->table.nodes[portion->node])))
		return -1;
	zone_each_part_on (part, zone, portion->node)
		if (is_victim(fitter, ask, &parts[part]) &&
		    (victim < 0 ||
		     goes_first(fitter, parts[part].job, parts[victim].job)))
			victim = part;
	return victim;
}

bool fit_needs_victims(const fitter_t *fitter, const ask_t *ask,
		       const placement_t *placement)
{
	vector_each (portion, *placement)
		if (fit_next_victim(fitter, ask, portion) >= 0)
			return true;
	return false;
}
