#include "model/timeline/node_claims.h"

#include <stdlib.h>

enum {
	/* After so many in a partition, a job may start as soon as any ends. */
	MAX_ESTIMATES = 16,
	/* After so many sizes of such jobs, they may want any node. */
	MAX_LATE_SIZES = 48
};

static const resources_t NOTHING = { 0 };

typedef struct {
	time_t needed;		     /* from when a waiting job has it */
	time_t kept;		     /* likewise, but for those that recall */
	time_t given_until;	     /* the last end among those jobs */
	time_t given_back;	     /* the first */
	resources_t booked;	     /* for jobs that are about to start */
	bool closed;		     /* to guests, for the sake of those jobs */
	resources_t released, share; /* scratch */
} claim_t;

struct claims {
	const node_table_t *table;
	timeline_host_t host;
	claim_t *nodes;
	time_t now;
	bool can_recall;	       /* the job at hand */
	node_set_t wanted, unreserved; /* scratch */

	/* The open partition */
	const int *members;
	size_t member_count;
	bool is_plain;
	int *roomy; /* usable nodes with a free CPU */
	size_t roomy_count;
	resources_t room, most_on_a_node;
	node_job_t *ends; /* in order; none until needed */
	size_t end_count, end_room;
	int estimates;
	uint64_t late_sizes[MAX_LATE_SIZES + 1];
	int late_count;
};

#define each_member(n, claims)                                                 \
	for (const int *(n) = (claims)->members;                               \
	     (n) < (claims)->members + (claims)->member_count; (n)++)

static node_set_t new_set(const node_table_t *table)
{
	int words = node_set_words(table->node_count);

	return (node_set_t){ calloc(words, sizeof(uint64_t)), words };
}

claims_t *claims_create(const node_table_t *table, timeline_host_t host)
{
	claims_t *claims = malloc(sizeof(*claims));

	if (!claims)
		return NULL;
	*claims = (claims_t){
		.table = table,
		.host = host,
		.nodes = calloc(table->node_count + 1, sizeof(claim_t)),
		.roomy = calloc(table->node_count + 1, sizeof(int)),
		.wanted = new_set(table),
		.unreserved = new_set(table),
	};
	if (claims->nodes && claims->roomy && claims->wanted.words &&
	    claims->unreserved.words)
		return claims;
	claims_free(claims);
	return NULL;
}

void claims_free(claims_t *claims)
{
	if (!claims)
		return;
	free(claims->nodes);
	free(claims->roomy);
	free(claims->ends);
	free(claims->wanted.words);
	free(claims->unreserved.words);
	free(claims);
}

void claims_reset(claims_t *claims, time_t now)
{
	claims->now = now;
	for (int n = 0; n < claims->table->node_count; n++)
		claims->nodes[n] = (claim_t){ .needed = NEVER,
					      .kept = NEVER,
					      .given_back = NEVER };
}

static resources_t unbooked(const claims_t *claims, int node)
{
	return resources_sub(node_free(&claims->table->nodes[node]),
			     claims->nodes[node].booked);
}

bool claims_open(claims_t *claims, const int *nodes, size_t count,
		 bool is_plain)
{
	if (!count)
		return false;
	claims->members = nodes;
	claims->member_count = count;
	claims->is_plain = is_plain;
	claims->roomy_count = claims->end_count = 0;
	claims->room = claims->most_on_a_node = NOTHING;
	claims->estimates = claims->late_count = 0;
	each_member (n, claims) {
		resources_t free = unbooked(claims, *n);

		claims->is_plain &= !claims->table->nodes[*n].kept;
		if (!claims->table->nodes[*n].usable || free.cpus <= 0)
			continue;
		claims->roomy[claims->roomy_count++] = *n;
		claims->most_on_a_node =
			resources_max(claims->most_on_a_node, free);
		claims->room = resources_add(claims->room,
					     resources_max(free, NOTHING));
	}
	return claims->roomy_count;
}

/* Whether our count knows all that decides on which nodes the job can run. */
static bool is_plain(const claims_t *claims, const waiter_t *waiter)
{
	return claims->is_plain && waiter->is_plain &&
	       !waiter->request.spares_threads;
}

/* Returns scratch with the suited nodes that are large enough, or NULL. */
static node_set_t *wanted_by(claims_t *claims, const waiter_t *waiter)
{
	const timeline_host_t *host = &claims->host;
	node_set_t *nodes = &claims->wanted;

	node_set_clear(nodes);
	if (!host->suited_nodes) {
		each_member (n, claims)
			node_set_add(nodes, *n);
	} else if (!host->suited_nodes(host->context, waiter, nodes)) {
		return NULL;
	}
	node_set_each (n, nodes)
		if (!request_could_use(&waiter->request,
				       &claims->table->nodes[n]))
			node_set_remove(nodes, n);
	return nodes;
}

/* Returns whether any was reserved. */
static bool drop_reserved(const claims_t *claims, const waiter_t *waiter,
			  time_t start, node_set_t *nodes)
{
	int count;

	if (!claims->host.drop_reserved)
		return false;
	count = node_set_count(nodes);
	claims->host.drop_reserved(claims->host.context, waiter, start, nodes);
	return node_set_count(nodes) < count;
}

static void add_whole_switches(const claims_t *claims, const waiter_t *waiter,
			       node_set_t *nodes)
{
	if (claims->host.add_whole_switches)
		claims->host.add_whole_switches(claims->host.context, waiter,
						nodes);
}

/* Leaves the result in the node's scratch too. */
static resources_t share_at(claims_t *claims, int node,
			    const request_t *request, const node_set_t *wanted,
			    resources_t released, time_t start)
{
	claim_t *claim = &claims->nodes[node];

	claim->share = NOTHING;
	if (claim->needed >= earlier(start + request->limit, NEVER) &&
	    node_set_has(wanted, node))
		claim->share = request_share(
			request, &claims->table->nodes[node],
			resources_add(unbooked(claims, node), released));
	return claim->share;
}

/* Each node takes all that it can, but leaves the later ones their least. */
static void book_task(claims_t *claims, const request_t *request, size_t first,
		      size_t end)
{
	resources_t wanted = request->total;
	int left = 0;

	for (size_t i = first; i < end; i++)
		left += claims->nodes[claims->roomy[i]].share.cpus > 0;
	for (size_t i = first; i < end; i++) {
		claim_t *claim = &claims->nodes[claims->roomy[i]];
		resources_t taken;

		if (claim->share.cpus <= 0)
			continue;
		taken = resources_sub(
			wanted, resources_scale(request->per_node, --left));
		taken = resources_max(resources_min(claim->share, taken),
				      request->per_node);
		taken.memory = fmax(request->per_node.memory,
				    request->memory_per_cpu * taken.cpus);
		if (request->whole_nodes)
			taken = claim->share;
		claim->booked = resources_add(claim->booked, taken);
		claim->closed = true;
		wanted = resources_sub(wanted, taken);
		claims->room = resources_sub(claims->room, taken);
	}
}

/* Looks for one task's room from first on. Returns the end of it, or 0. */
static size_t find_room(claims_t *claims, const request_t *request,
			const node_set_t *wanted, size_t *first, bool *exact)
{
	tally_t tally = { 0 };

	for (size_t i = *first; i < claims->roomy_count; i++) {
		tally_add(&tally, share_at(claims, claims->roomy[i], request,
					   wanted, NOTHING, claims->now));
		if (!tally.nodes)
			*first = i + 1;
		if (request_met(request, &tally)) {
			*exact &= tally.nodes <= request->max_nodes;
			return i + 1;
		}
	}
	return 0;
}

uint32_t claims_book_now(claims_t *claims, const waiter_t *waiter,
			 uint32_t tasks)
{
	const request_t *request = &waiter->request;
	bool exact = is_plain(claims, waiter);
	uint32_t fitting = 0;
	size_t first = 0, end;
	node_set_t *wanted;

	if (!resources_fit(request->total, claims->room) ||
	    !resources_fit(request->per_node, claims->most_on_a_node) ||
	    !(wanted = wanted_by(claims, waiter)))
		return 0;
	drop_reserved(claims, waiter, claims->now, wanted);
	if (!tasks)
		return find_room(claims, request, wanted, &first, &exact) > 0;
	for (; fitting < tasks &&
	       (end = find_room(claims, request, wanted, &first, &exact));
	     fitting++)
		book_task(claims, request, first, end);
	/* Slurm may well pick other nodes than we did. */
	if (fitting && !exact) {
		add_whole_switches(claims, waiter, wanted);
		node_set_each (n, wanted)
			claims->nodes[n].closed = true;
	}
	return fitting;
}

static void claim_node(claims_t *claims, int node, time_t from, time_t until)
{
	claim_t *claim = &claims->nodes[node];

	claim->needed = earlier(claim->needed, from);
	if (!claims->can_recall)
		claim->kept = earlier(claim->kept, from);
	claim->given_until = later(claim->given_until, until);
	claim->given_back = earlier(claim->given_back, later(from, until));
}

static void claim_nodes(claims_t *claims, const waiter_t *waiter,
			node_set_t *nodes, time_t from, time_t until)
{
	add_whole_switches(claims, waiter, nodes);
	node_set_each (n, nodes)
		claim_node(claims, n, from, until);
}

time_t claims_follow_backfill(claims_t *claims, const waiter_t *waiter)
{
	node_set_t *nodes = &claims->wanted;
	time_t start = claims->now;

	node_set_clear(nodes);
	if (!claims->host.planned_nodes ||
	    !claims->host.planned_nodes(claims->host.context, waiter, nodes))
		return NEVER;
	/* The jobs that it was planned to follow may have ended early. */
	node_set_each (n, nodes)
		start = later(start, later(claims->table->nodes[n].last_end,
					   claims->nodes[n].given_until));
	node_set_copy(&claims->unreserved, nodes);
	if (start >= waiter->backfill_start || waiter->keeps_backfill_start ||
	    drop_reserved(claims, waiter, start, &claims->unreserved))
		start = waiter->backfill_start;
	claim_nodes(claims, waiter, nodes, start,
		    start + waiter->request.limit);
	return start;
}

void claims_take_wanted(claims_t *claims, const waiter_t *waiter, time_t from)
{
	node_set_t *wanted = wanted_by(claims, waiter);

	if (wanted)
		claim_nodes(claims, waiter, wanted, from, 0);
}

static int by_end(const void *left, const void *right)
{
	const node_job_t *a = left, *b = right;

	return (a->end > b->end) - (a->end < b->end);
}

/* Returns false when out of memory. */
static bool list_ends(claims_t *claims)
{
	const node_table_t *table = claims->table;

	if (claims->end_room < table->jobs.count) {
		free(claims->ends);
		claims->ends =
			malloc(2 * table->jobs.count * sizeof(node_job_t));
		claims->end_room = claims->ends ? 2 * table->jobs.count : 0;
		if (!claims->ends)
			return false;
	}
	each_member (n, claims) {
		if (!table->nodes[*n].usable)
			continue;
		for (int j = table->nodes[*n].first_job; j >= 0;
		     j = table->jobs.items[j].next)
			claims->ends[claims->end_count++] =
				table->jobs.items[j];
	}
	if (claims->end_count)
		qsort(claims->ends, claims->end_count, sizeof(node_job_t),
		      by_end);
	return true;
}

/*
 * Ends the running jobs in turn until the request fits. Jobs that are about to
 * start may end at once, for all we know, so their room counts as free.
 */
static time_t first_fit(claims_t *claims, const request_t *request,
			const node_set_t *wanted)
{
	tally_t tally = { 0 };

	each_member (n, claims) {
		claim_t *claim = &claims->nodes[*n];

		claim->released = claim->booked;
		claim->share = NOTHING;
		if (claims->table->nodes[*n].usable)
			tally_add(&tally,
				  share_at(claims, *n, request, wanted,
					   claim->released, claims->now));
	}
	if (request_met(request, &tally))
		return claims->now;
	for (size_t i = 0; i < claims->end_count; i++) {
		const node_job_t *job = &claims->ends[i];
		claim_t *claim = &claims->nodes[job->node];

		tally.nodes -= claim->share.cpus > 0;
		tally.sum = resources_sub(tally.sum, claim->share);
		claim->released = resources_add(claim->released, job->amount);
		tally_add(&tally, share_at(claims, job->node, request, wanted,
					   claim->released, job->end));
		if (request_met(request, &tally))
			return later(job->end, claims->now);
	}
	return NEVER;
}

/* Busy nodes first, which leaves the most to lend. */
static bool claim_enough(claims_t *claims, const request_t *request,
			 time_t start)
{
	tally_t tally = { 0 };

	for (int take_roomy = 0; take_roomy <= 1; take_roomy++) {
		each_member (n, claims) {
			if (claims->nodes[*n].share.cpus <= 0 ||
			    request_met(request, &tally) ||
			    (node_free(&claims->table->nodes[*n]).cpus > 0) !=
				    take_roomy)
				continue;
			tally_add(&tally, claims->nodes[*n].share);
			claim_node(claims, *n, start, start + request->limit);
		}
	}
	return tally.nodes <= request->max_nodes;
}

/*
 * When a node that first_fit() counts out may come back: after a job that has
 * claimed it, a reservation or a reboot.
 */
static time_t first_return(const claims_t *claims, const node_set_t *nodes,
			   time_t by)
{
	const timeline_host_t *host = &claims->host;
	time_t first = host->first_return
			       ? host->first_return(host->context, nodes, by)
			       : NEVER;

	node_set_each (n, nodes)
		first = earlier(first, claims->nodes[n].given_back);
	return first;
}

/*
 * A reservation that is in the way of one start is in the way of each later
 * one, until it ends. Sets looked to the end of the last run that was tried.
 */
static time_t first_unreserved_fit(claims_t *claims, const waiter_t *waiter,
				   const node_set_t *wanted, time_t *looked)
{
	time_t start;

	node_set_copy(&claims->unreserved, wanted);
	*looked = claims->now;
	do {
		start = first_fit(claims, &waiter->request,
				  &claims->unreserved);
		if (start == NEVER)
			break;
		*looked = earlier(start + waiter->request.limit, NEVER);
	} while (drop_reserved(claims, waiter, start, &claims->unreserved));
	return start;
}

/* Notes the job's size, and returns whether an earlier one had it. */
static bool is_known_size(claims_t *claims, const waiter_t *waiter)
{
	const timeline_host_t *host = &claims->host;
	uint64_t size = host->size_key ? host->size_key(host->context, waiter)
				       : (uint64_t) claims->late_count;

	for (int i = 0; i < claims->late_count; i++)
		if (claims->late_sizes[i] == size)
			return true;
	claims->late_sizes[claims->late_count++] = size;
	return false;
}

/* Jobs of one size want the same nodes, and all of these start at one time. */
static time_t estimate_late(claims_t *claims, const waiter_t *waiter)
{
	time_t from = claims->end_count ? claims->ends[0].end : claims->now;

	if (claims->late_count > MAX_LATE_SIZES ||
	    is_known_size(claims, waiter))
		return from;
	if (claims->late_count <= MAX_LATE_SIZES)
		claims_take_wanted(claims, waiter, from);
	else
		each_member (n, claims)
			claim_node(claims, *n, from, 0);
	return from;
}

/*
 * Whether any of the nodes may have less room than first_fit() counts: a job
 * may be about to start there, or some of its cores be reserved.
 */
static bool is_room_in_doubt(const claims_t *claims, const node_set_t *nodes)
{
	node_set_each (n, nodes)
		if (claims->nodes[n].closed)
			return true;
	return claims->host.has_reserved_cores &&
	       claims->host.has_reserved_cores(claims->host.context, nodes);
}

estimate_t claims_estimate(claims_t *claims, const waiter_t *waiter,
			   bool is_first)
{
	time_t start, otherwise, looked;
	node_set_t *wanted;
	bool is_exact;

	/* With no memory for the ends, every job may start now. */
	if (!claims->estimates && !list_ends(claims))
		claims->estimates = MAX_ESTIMATES;
	if (++claims->estimates > MAX_ESTIMATES)
		return (estimate_t){ .start = estimate_late(claims, waiter) };
	wanted = wanted_by(claims, waiter);
	if (!wanted)
		return (estimate_t){ .start = NEVER };
	start = first_unreserved_fit(claims, waiter, wanted, &looked);
	otherwise = earlier(first_return(claims, wanted, looked),
			    waiter->backfill_start ? waiter->backfill_start
						   : NEVER);
	is_exact = start < NEVER && start <= otherwise && is_first &&
		   is_plain(claims, waiter) &&
		   !is_room_in_doubt(claims, wanted) &&
		   claim_enough(claims, &waiter->request, start);
	start = earlier(start, otherwise);
	if (!is_exact)
		claim_nodes(claims, waiter, wanted, start, 0);
	return (estimate_t){ start, is_exact };
}

void claims_set_recalling(claims_t *claims, bool can_recall)
{
	claims->can_recall = can_recall;
}

time_t claims_kept(const claims_t *claims, int node)
{
	return claims->nodes[node].closed ? claims->now
					  : claims->nodes[node].kept;
}

time_t claims_needed(const claims_t *claims, int node)
{
	return claims->nodes[node].closed ? claims->now
					  : claims->nodes[node].needed;
}
