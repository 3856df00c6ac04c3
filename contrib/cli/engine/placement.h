/* Which of the nodes on offer a job gets, and how much of each. */
#ifndef SPILLWAY_ENGINE_PLACEMENT_H
#define SPILLWAY_ENGINE_PLACEMENT_H

#include "contrib/cli/engine/zone.h"
#include "model/timeline/request.h"

typedef struct {
	int node;
	resources_t share; /* from usable_share(); never empty */
	double needed;	   /* from when on a waiting job has the node */
} offer_t;

typedef struct {
	offer_t *items;
	size_t count, room;
	tally_t tally;
} node_offers_t;

/* How much of what is free the job could take, in whole cores. */
static inline resources_t usable_share(const request_t *request,
				       const node_t *node, resources_t free)
{
	if (free.cpus < request->per_node.cpus ||
	    free.memory < request->per_node.memory)
		return (resources_t){ 0 };
	free = request_share(request, node, free);
	if (node->threads > 1)
		free.cpus -= (uint32_t) free.cpus % node->threads;
	return free.cpus < request->per_node.cpus ? (resources_t){ 0 } : free;
}

/* Alike nodes are mostly empty together, so one answer serves many. */
typedef struct {
	const node_kind_t *kind;
	resources_t share;
} share_memo_t;

static inline resources_t remembered_share(share_memo_t *memo,
					   const request_t *request,
					   const zone_t *zone, int index,
					   resources_t free)
{
	const node_t *node = &zone->table.nodes[index];

	if (free.cpus < node->size.cpus)
		return usable_share(request, node, free);
	if (memo->kind != zone->kinds[index])
		*memo = (share_memo_t){ zone->kinds[index],
					usable_share(request, node,
						     node->size) };
	return memo->share;
}

static inline void node_offers_clear(node_offers_t *offers)
{
	offers->count = 0;
	offers->tally = (tally_t){ 0 };
}

static inline void node_offers_add(node_offers_t *offers, offer_t offer)
{
	if (offer.share.cpus <= 0)
		return;
	*vector_push(*offers) = offer;
	tally_add(&offers->tally, offer.share);
}

/* What a search for room that is free now looks at. */
typedef struct {
	const request_t *request;
	const node_set_t *nodes;
	const node_set_t *barred; /* or NULL */
	const double *needed;	  /* by node, or NULL if none is */
	double end;		  /* it takes none that is needed before this */
	bool may_preempt; /* so suspended jobs do not keep it off their nodes */
} room_search_t;

/* Lists the nodes in order: all, or only until there are enough. */
void node_offers_find(node_offers_t *offers, const zone_t *zone,
		      const room_search_t *search, bool all);

typedef enum {
	PLACE_IN_ORDER,
	PLACE_SHORTEST_HOLE, /* and then the lightest node */
	PLACE_LARGEST,
	/* As select/cons_tres does. The offers must be in the nodes' order. */
	PLACE_BEST_FIT
} place_by_t;

/* Whether so many nodes might be enough together, but too many for it. */
static inline bool request_needs_large_nodes(const request_t *request,
					     size_t count)
{
	return request->max_nodes < count &&
	       (request->per_node.cpus * request->max_nodes <
			request->total.cpus ||
		request->per_node.gpus * request->max_nodes <
			request->total.gpus);
}

/* Returns false if the job does not fit. It may spoil the offers. */
bool place(placement_t *placement, const zone_t *zone, const request_t *request,
	   node_offers_t *offers, place_by_t by);

/* Puts them in the order of PLACE_SHORTEST_HOLE. */
void node_offers_sort(node_offers_t *offers, const zone_t *zone);

#endif
