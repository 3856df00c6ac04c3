#include "plugin/claims.h"

/* After so many in a partition, a job may start as soon as any other ends. */
enum {
	MAX_ESTIMATES = 16,
	/* After so many sizes of such jobs, they may want any node. */
	MAX_LATE_SIZES = 48
};

typedef struct {
	time_t needed;		     /* from when a waiting job has it */
	time_t given_until;	     /* the last end among those jobs */
	time_t given_back;	     /* the first */
	resources_t booked;	     /* for jobs that are about to start */
	bool closed;		     /* to guests, for the sake of those jobs */
	resources_t released, share; /* scratch */
} claim_t;

struct claims {
	const layout_t *layout;
	claim_t *nodes;
	time_t now;

	/* The open partition */
	const partition_t *partition;
	ARRAY(int) roomy; /* usable nodes with a free CPU */
	resources_t room, most_on_a_node;
	ARRAY(hold_t) ends; /* in order; empty until needed */
	int estimates;
	uint64_t late_sizes[MAX_LATE_SIZES + 1];
	int late_count;
	bool is_plain; /* our count knows how it hands out its nodes */
};

claims_t *claims_create(const layout_t *layout)
{
	claims_t *claims = xmalloc(sizeof(*claims));

	claims->layout = layout;
	claims->nodes = xcalloc(layout->node_count + 1, sizeof(claim_t));
	return claims;
}

void claims_free(claims_t *claims)
{
	xfree(claims->nodes);
	xfree(claims->roomy.items);
	xfree(claims->ends.items);
	xfree(claims);
}

void claims_reset(claims_t *claims, time_t now)
{
	claims->now = now;
	for (int n = 0; n < claims->layout->node_count; n++)
		claims->nodes[n] =
			(claim_t){ .needed = NEVER, .given_back = NEVER };
}

static resources_t unbooked(const claims_t *claims, int node)
{
	return resources_sub(node_free(&claims->layout->nodes[node]),
			     claims->nodes[node].booked);
}

static bool is_plain_partition(const part_record_t *record)
{
	uint32_t type = record->cr_type | slurm_conf.select_type_param;

	return !compat_has_topology(record) &&
	       !compat_limits_cpus_per_node(record) && !(type & CR_SOCKET) &&
	       !(record->flags &
		 (PART_FLAG_EXCLUSIVE_USER | PART_FLAG_EXCLUSIVE_TOPO)) &&
	       record->min_nodes <= 1;
}

bool claims_open(claims_t *claims, const partition_t *partition)
{
	claims->partition = partition;
	claims->roomy.count = claims->ends.count = 0;
	claims->room = claims->most_on_a_node = (resources_t){ 0 };
	claims->estimates = 0;
	claims->late_count = 0;
	claims->is_plain = is_plain_partition(partition->record);
	array_each (n, partition->nodes) {
		resources_t free = unbooked(claims, *n);

		claims->is_plain &= !claims->layout->nodes[*n].kept;
		if (!claims->layout->nodes[*n].usable || free.cpus <= 0)
			continue;
		*array_push(claims->roomy) = *n;
		claims->most_on_a_node =
			resources_max(claims->most_on_a_node, free);
		claims->room = resources_add(
			claims->room, resources_max(free, (resources_t){ 0 }));
	}
	return claims->roomy.count;
}

/* Whether our count knows all that decides on which nodes the job can run. */
static bool is_plain(const claims_t *claims, job_record_t *job,
		     const request_t *request)
{
	const job_details_t *details = job->details;
	const multi_core_data_t *cores = details->mc_ptr;

	return claims->is_plain && !request->spares_threads &&
	       !job->gres_list_req && !job->req_switch && !job->time_min &&
	       !details->feature_list && !details->req_node_bitmap &&
	       !details->contiguous && details->core_spec == NO_VAL16 &&
	       !(details->whole_node & ~WHOLE_NODE_REQUIRED) &&
	       !(job->bit_flags & SPREAD_JOB) &&
	       !(job->mcs_label && slurm_mcs_get_select(job)) &&
	       !(cores && cores->ntasks_per_socket &&
		 cores->ntasks_per_socket < NO_VAL16);
}

static bitstr_t *wanted_by(const claims_t *claims, job_record_t *job,
			   const request_t *request)
{
	return request_wanted_nodes(claims->layout, job, request,
				    claims->partition);
}

/* The request's limit may be the job's least time, or a partition's default. */
static void drop_reserved(job_record_t *job, const request_t *request,
			  time_t start, bitstr_t *nodes)
{
	uint32_t minutes = job->time_limit;

	job->time_limit =
		request->limit == NEVER ? INFINITE : request->limit / 60;
	compat_drop_reserved(job, start, nodes);
	job->time_limit = minutes;
}

/* Leaves the result in the node's scratch too. */
static resources_t share_at(claims_t *claims, int node,
			    const request_t *request, bitstr_t *suited,
			    resources_t released, time_t start)
{
	claim_t *claim = &claims->nodes[node];

	claim->share = (resources_t){ 0 };
	if (claim->needed >= earlier(start + request->limit, NEVER) &&
	    bit_test(suited, node))
		claim->share = request_share(
			request, &claims->layout->nodes[node],
			resources_add(unbooked(claims, node), released));
	return claim->share;
}

static void book_task(claims_t *claims, const request_t *request, size_t first,
		      size_t end)
{
	resources_t wanted = request->total;

	for (size_t i = first; i < end; i++) {
		claim_t *claim = &claims->nodes[claims->roomy.items[i]];
		resources_t taken = resources_max(
			resources_min(claim->share, wanted), request->per_node);

		if (claim->share.cpus <= 0)
			continue;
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
			bitstr_t *suited, size_t *first, bool *exact)
{
	tally_t tally = { 0 };

	for (size_t i = *first; i < claims->roomy.count; i++) {
		tally_add(&tally,
			  share_at(claims, claims->roomy.items[i], request,
				   suited, (resources_t){ 0 }, claims->now));
		if (!tally.nodes)
			*first = i + 1;
		if (request_met(request, &tally)) {
			*exact &= tally.nodes <= request->max_nodes;
			return i + 1;
		}
	}
	return 0;
}

uint32_t claims_book_now(claims_t *claims, job_record_t *job,
			 const request_t *request, uint32_t tasks)
{
	bool exact = is_plain(claims, job, request);
	uint32_t fitting = 0;
	size_t first = 0, end;
	bitstr_t *suited;

	if (!resources_fit(request->total, claims->room) ||
	    !resources_fit(request->per_node, claims->most_on_a_node) ||
	    !(suited = wanted_by(claims, job, request)))
		return 0;
	drop_reserved(job, request, claims->now, suited);
	while (fitting < MAX(tasks, 1) &&
	       (end = find_room(claims, request, suited, &first, &exact))) {
		if (tasks)
			book_task(claims, request, first, end);
		fitting++;
	}
	/* Slurm may well pick other nodes than we did. */
	if (fitting && tasks && !exact) {
		compat_add_whole_switches(job, claims->partition->record,
					  suited);
		bitmap_each (n, suited)
			claims->nodes[n].closed = true;
	}
	FREE_NULL_BITMAP(suited);
	return fitting;
}

static void claim_node(claims_t *claims, int node, time_t from, time_t until)
{
	claim_t *claim = &claims->nodes[node];

	claim->needed = earlier(claim->needed, from);
	claim->given_until = MAX(claim->given_until, until);
	claim->given_back = earlier(claim->given_back, MAX(from, until));
}

static void claim_nodes(claims_t *claims, const job_record_t *job,
			bitstr_t *nodes, time_t from, time_t until)
{
	compat_add_whole_switches(job, claims->partition->record, nodes);
	bitmap_each (n, nodes)
		claim_node(claims, n, from, until);
}

static bool is_unreserved(job_record_t *job, const request_t *request,
			  time_t start, bitstr_t *nodes)
{
	bitstr_t *kept = bit_copy(nodes);
	bool all_kept;

	drop_reserved(job, request, start, kept);
	all_kept = bit_equal(kept, nodes);
	FREE_NULL_BITMAP(kept);
	return all_kept;
}

time_t claims_follow_backfill(claims_t *claims, job_record_t *job,
			      const request_t *request)
{
	bitstr_t *nodes = compat_nodes_named(job->sched_nodes);
	time_t start = claims->now;

	if (!nodes)
		return NEVER;
	/* The jobs that it was planned to follow may have ended early. */
	bitmap_each (n, nodes)
		start = MAX(start, MAX(claims->layout->nodes[n].last_end,
				       claims->nodes[n].given_until));
	if (start >= job->start_time || job->het_job_id ||
	    !is_unreserved(job, request, start, nodes))
		start = job->start_time;
	claim_nodes(claims, job, nodes, start, start + request->limit);
	FREE_NULL_BITMAP(nodes);
	return start;
}

time_t claims_take_wanted(claims_t *claims, job_record_t *job,
			  const request_t *request, time_t from)
{
	bitstr_t *wanted = wanted_by(claims, job, request);

	if (wanted)
		claim_nodes(claims, job, wanted, from, 0);
	FREE_NULL_BITMAP(wanted);
	return from;
}

static int by_end(const void *left, const void *right)
{
	const hold_t *a = left, *b = right;

	return COMPARE(a->end, b->end);
}

static void list_ends(claims_t *claims)
{
	const layout_t *layout = claims->layout;

	array_each (n, claims->partition->nodes) {
		if (!layout->nodes[*n].usable)
			continue;
		for (int h = layout->nodes[*n].first_hold; h >= 0;
		     h = layout->holds.items[h].next)
			*array_push(claims->ends) = layout->holds.items[h];
	}
	if (claims->ends.count)
		qsort(claims->ends.items, claims->ends.count, sizeof(hold_t),
		      by_end);
}

/*
 * Ends the running jobs in turn until the request fits. Jobs that are about to
 * start may end at once, for all we know, so their room counts as free.
 */
static time_t first_fit(claims_t *claims, const request_t *request,
			bitstr_t *suited)
{
	tally_t tally = { 0 };

	array_each (n, claims->partition->nodes) {
		claim_t *claim = &claims->nodes[*n];

		claim->released = claim->booked;
		claim->share = (resources_t){ 0 };
		if (claims->layout->nodes[*n].usable)
			tally_add(&tally,
				  share_at(claims, *n, request, suited,
					   claim->released, claims->now));
	}
	if (request_met(request, &tally))
		return claims->now;
	array_each (hold, claims->ends) {
		claim_t *claim = &claims->nodes[hold->node];

		tally.nodes -= claim->share.cpus > 0;
		tally.sum = resources_sub(tally.sum, claim->share);
		claim->released = resources_add(claim->released, hold->amount);
		tally_add(&tally, share_at(claims, hold->node, request, suited,
					   claim->released, hold->end));
		if (request_met(request, &tally))
			return MAX(hold->end, claims->now);
	}
	return NEVER;
}

/* Busy nodes first, which leaves the most to lend. */
static bool claim_enough(claims_t *claims, const request_t *request,
			 time_t start)
{
	tally_t tally = { 0 };

	for (int take_roomy = 0; take_roomy <= 1; take_roomy++) {
		array_each (n, claims->partition->nodes) {
			if (claims->nodes[*n].share.cpus <= 0 ||
			    request_met(request, &tally) ||
			    (node_free(&claims->layout->nodes[*n]).cpus > 0) !=
				    take_roomy)
				continue;
			tally_add(&tally, claims->nodes[*n].share);
			claim_node(claims, *n, start, start + request->limit);
		}
	}
	return tally.nodes <= request->max_nodes;
}

static bool has_reserved_cores(bitstr_t *nodes)
{
	slurmctld_resv_t *reservation;

	list_each (reservation, resv_list)
		if (reservation->core_bitmap && reservation->node_bitmap &&
		    bit_overlap_any(nodes, reservation->node_bitmap))
			return true;
	return false;
}

/* The first end among the reservations of the nodes that have begun by then. */
static time_t first_release(const claims_t *claims, bitstr_t *nodes, time_t by)
{
	slurmctld_resv_t *reservation;
	time_t first = NEVER;

	list_each (reservation, resv_list) {
		if (reservation->start_time > by ||
		    reservation->end_time <= claims->now ||
		    !reservation->node_bitmap ||
		    !bit_overlap_any(nodes, reservation->node_bitmap))
			continue;
		/* One of cores leaves the rest of its nodes to others. */
		first = earlier(first,
				reservation->core_bitmap &&
						reservation->start_time <=
							claims->now
					? claims->now
					: reservation->end_time);
	}
	return first;
}

/*
 * When a node that first_fit() counts out may come back: after a job that has
 * claimed it, a reservation or a reboot.
 */
static time_t first_return(const claims_t *claims, bitstr_t *nodes, time_t by)
{
	time_t first = first_release(claims, nodes, by);

	if (bit_overlap_any(nodes, rs_node_bitmap))
		return claims->now;
	bitmap_each (n, nodes)
		first = earlier(first, claims->nodes[n].given_back);
	return first;
}

/*
 * A reservation that is in the way of one start is in the way of each later
 * one, until it ends. Sets looked to the end of the last run that was tried.
 */
static time_t first_unreserved_fit(claims_t *claims, job_record_t *job,
				   const request_t *request, bitstr_t *wanted,
				   time_t *looked)
{
	bitstr_t *nodes = bit_copy(wanted);
	time_t start;
	int count;

	*looked = claims->now;
	do {
		count = bit_set_count(nodes);
		start = first_fit(claims, request, nodes);
		if (start == NEVER)
			break;
		*looked = earlier(start + request->limit, NEVER);
		drop_reserved(job, request, start, nodes);
	} while (bit_set_count(nodes) < count);
	FREE_NULL_BITMAP(nodes);
	return start;
}

/* Jobs of one size want the same nodes, and all of these start at one time. */
static time_t estimate_late(claims_t *claims, job_record_t *job,
			    const request_t *request)
{
	time_t from =
		claims->ends.count ? claims->ends.items[0].end : claims->now;
	uint64_t size = request_size(job);

	if (claims->late_count > MAX_LATE_SIZES)
		return from;
	for (int i = 0; i < claims->late_count; i++)
		if (claims->late_sizes[i] == size)
			return from;
	claims->late_sizes[claims->late_count++] = size;
	if (claims->late_count <= MAX_LATE_SIZES)
		return claims_take_wanted(claims, job, request, from);
	array_each (n, claims->partition->nodes)
		claim_node(claims, *n, from, 0);
	return from;
}

time_t claims_estimate(claims_t *claims, job_record_t *job,
		       const request_t *request, bool *is_exact)
{
	bool is_first = *is_exact;
	time_t start, otherwise, looked;
	bitstr_t *wanted;

	*is_exact = false;
	if (!claims->estimates++)
		list_ends(claims);
	if (claims->estimates > MAX_ESTIMATES)
		return estimate_late(claims, job, request);
	wanted = wanted_by(claims, job, request);
	if (!wanted)
		return NEVER;
	start = first_unreserved_fit(claims, job, request, wanted, &looked);
	otherwise = earlier(first_return(claims, wanted, looked),
			    job->start_time ? job->start_time : NEVER);
	*is_exact = start < NEVER && start <= otherwise && is_first &&
		    is_plain(claims, job, request) &&
		    !has_reserved_cores(wanted) &&
		    claim_enough(claims, request, start);
	start = earlier(start, otherwise);
	if (!*is_exact)
		claim_nodes(claims, job, wanted, start, 0);
	FREE_NULL_BITMAP(wanted);
	return start;
}

time_t claims_needed(const claims_t *claims, int node)
{
	return claims->nodes[node].closed ? claims->now
					  : claims->nodes[node].needed;
}
