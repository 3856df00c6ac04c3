#include "contrib/cli/engine/placement.h"

void node_offers_find(node_offers_t *offers, const zone_t *zone,
		      const room_search_t *search, bool all)
{
	share_memo_t memo = { 0 };

	node_offers_clear(offers);
	for (int i = 0; i < zone->roomy.word_count; i++) {
		uint64_t word = zone->roomy.words[i] & search->nodes->words[i];

		if (!search->may_preempt)
			word &= ~zone->suspended.words[i];
		if (search->barred)
			word &= ~search->barred->words[i];
		for (; word; word &= word - 1) {
			int node = 64 * i + __builtin_ctzll(word);
			double needed = search->needed ? search->needed[node]
						       : INFINITY;

			if (needed < search->end)
				continue;
			node_offers_add(
				offers,
				(offer_t){
					node,
					remembered_share(
						&memo, search->request, zone,
						node,
						node_free(
							&zone->table
								 .nodes[node])),
					needed });
			if (!all &&
			    request_met(search->request, &offers->tally))
				return;
		}
	}
}

/* A placement in the making. */
typedef struct {
	placement_t *placement;
	const zone_t *zone;
	const request_t *request;
	resources_t left;
} taking_t;

static taking_t begin_taking(placement_t *placement, const zone_t *zone,
			     const request_t *request)
{
	placement->count = 0;
	placement->total = (resources_t){ 0 };
	return (taking_t){ placement, zone, request, request->total };
}

static double nodes_left(const taking_t *taking)
{
	return (double) taking->request->min_nodes -
	       (double) taking->placement->count;
}

static bool is_done(const taking_t *taking)
{
	return taking->left.cpus <= 0 && taking->left.gpus <= 0 &&
	       nodes_left(taking) <= 0;
}

/* All that it can, but for the least that each of its later nodes must have. */
static double part_of(double left, double least, double later, double share)
{
	return CLAMP(left - later * least, least, share);
}

static void take(taking_t *taking, const offer_t *offer)
{
	const request_t *request = taking->request;
	const node_t *node = &taking->zone->table.nodes[offer->node];
	double later = MAX(nodes_left(taking) - 1, 0);
	resources_t amount = offer->share;

	if (!request->whole_nodes) {
		amount.cpus = part_of(taking->left.cpus, request->per_node.cpus,
				      later, amount.cpus);
		if (node->threads > 1)
			amount.cpus = node->threads *
				      ceil(amount.cpus / node->threads);
		amount.gpus = part_of(taking->left.gpus, request->per_node.gpus,
				      later, amount.gpus);
	}
	amount.memory = MIN(MAX(request->per_node.memory,
				request->memory_per_cpu * amount.cpus),
			    amount.memory);
	*vector_push(*taking->placement) = (portion_t){ offer->node, amount };
	taking->placement->total =
		resources_add(taking->placement->total, amount);
	taking->left = resources_sub(taking->left, amount);
}

static void take_in_order(taking_t *taking, const offer_t *offer,
			  const offer_t *end)
{
	for (; offer < end && !is_done(taking); offer++)
		take(taking, offer);
}

/* Neighbouring nodes of one weight. */
typedef struct {
	offer_t *first, *end;
	resources_t sum;
	uint32_t weight;
	bool is_enough;
} run_t;

static run_t run_from(const taking_t *taking, offer_t *first,
		      const offer_t *end)
{
	const node_kind_t *const *kinds = taking->zone->kinds;
	run_t run = { first, first + 1, first->share,
		      kinds[first->node]->weight, false };

	for (; run.end < end && run.end->node == run.end[-1].node + 1 &&
	       kinds[run.end->node]->weight == run.weight;
	     run.end++)
		run.sum = resources_add(run.sum, run.end->share);
	run.is_enough = run.sum.cpus >= taking->left.cpus &&
			run.sum.gpus >= taking->left.gpus &&
			(double) (run.end - first) >= nodes_left(taking);
	return run;
}

/* The lightest, and of those the smallest that is enough, or else the largest.
 */
static bool is_better(const run_t *run, const run_t *best)
{
	if (run->weight != best->weight)
		return run->weight < best->weight;
	if (run->is_enough)
		return !best->is_enough || run->sum.cpus < best->sum.cpus;
	return run->sum.cpus > best->sum.cpus;
}

static const offer_t *tightest_node(const taking_t *taking, const run_t *run)
{
	const offer_t *best = NULL;

	for (const offer_t *offer = run->first; offer < run->end; offer++)
		if (offer->share.cpus >= taking->left.cpus &&
		    offer->share.gpus >= taking->left.gpus &&
		    (!best || offer->share.cpus < best->share.cpus))
			best = offer;
	return best;
}

static void take_best_run(taking_t *taking, node_offers_t *offers)
{
	const offer_t *end = offers->items + offers->count, *alone;
	run_t best = run_from(taking, offers->items, end);

	for (run_t run = best; run.end < end;) {
		run = run_from(taking, run.end, end);
		if (is_better(&run, &best))
			best = run;
	}
	alone = nodes_left(taking) <= 1 ? tightest_node(taking, &best) : NULL;
	if (alone)
		take(taking, alone);
	else
		take_in_order(taking, best.first, best.end);
	if (is_done(taking))
		return;
	memmove(best.first, best.end, (end - best.end) * sizeof(offer_t));
	offers->count -= best.end - best.first;
}

static int by_hole(const void *left, const void *right, void *context)
{
	const node_kind_t *const *kinds = ((const zone_t *) context)->kinds;
	const offer_t *a = left, *b = right;
	uint32_t first = kinds[a->node]->weight,
		 second = kinds[b->node]->weight;

	if (a->needed != b->needed)
		return a->needed < b->needed ? -1 : 1;
	return (first > second) - (first < second);
}

static int larger_first(double a, double b)
{
	return (a < b) - (a > b);
}

static int by_cpus(const void *left, const void *right,
		   void *context G_GNUC_UNUSED)
{
	const offer_t *a = left, *b = right;

	return larger_first(a->share.cpus, b->share.cpus);
}

static int by_gpus(const void *left, const void *right, void *context)
{
	const offer_t *a = left, *b = right;
	int order = larger_first(a->share.gpus, b->share.gpus);

	return order ? order : by_cpus(left, right, context);
}

static void sort_by(node_offers_t *offers, const zone_t *zone,
		    GCompareDataFunc compare)
{
	size_t sorted = 1;

	while (sorted < offers->count &&
	       compare(&offers->items[sorted - 1], &offers->items[sorted],
		       (void *) zone) <= 0)
		sorted++;
	if (sorted < offers->count)
		g_qsort_with_data(offers->items, (int) offers->count,
				  sizeof(offer_t), compare, (void *) zone);
}

void node_offers_sort(node_offers_t *offers, const zone_t *zone)
{
	sort_by(offers, zone, by_hole);
}

bool place(placement_t *placement, const zone_t *zone, const request_t *request,
	   node_offers_t *offers, place_by_t by)
{
	taking_t taking = begin_taking(placement, zone, request);

	if (!request_met(request, &offers->tally))
		return false;
	if (request_needs_large_nodes(request, offers->count))
		by = PLACE_LARGEST;
	if (by == PLACE_SHORTEST_HOLE)
		sort_by(offers, zone, by_hole);
	if (by == PLACE_LARGEST)
		sort_by(offers, zone,
			request->total.gpus > 0 ? by_gpus : by_cpus);
	if (by != PLACE_BEST_FIT)
		take_in_order(&taking, offers->items,
			      offers->items + offers->count);
	while (by == PLACE_BEST_FIT && offers->count && !is_done(&taking))
		take_best_run(&taking, offers);
	return is_done(&taking) && placement->count <= request->max_nodes;
}
