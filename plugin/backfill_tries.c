#include "plugin/backfill_tries.h"

#include "model/end_windows.h"
#include "plugin/request.h"

enum {
	/* Deeper in a queue, a job is taken to be tried on all of its
	 * partition. */
	CLOSELY_FOLLOWED = 16,
	MOST_GUESSES = 8,
	MOST_GUESSED_NODES = 16,
	/* Slurm's end for a job that has no limit */
	UNLIMITED_SECONDS = 365 * 24 * 3600
};

/* The starts that backfill finds among one set of nodes. */
typedef struct {
	bitstr_t *nodes;
	time_t from; /* jobs that end before this are left out of the windows */
	ARRAY(ending_t) endings;
	ARRAY(planned_t) starts;
} node_set_t;

/* Nodes that backfill keeps for a job, and so from those behind it. */
typedef struct {
	bitstr_t *nodes;
	time_t start, end;
} kept_t;

struct tries {
	const layout_t *layout;
	const job_ends_t *ends;
	ARRAY(node_set_t) sets;
	ARRAY(kept_t) kept;
	bitstr_t *guesses[MOST_GUESSES]; /* of what it keeps where it does not
					    say */
	int guess_count;
	int followed;
	bool is_sorted;
};

static int by_end(const void *left, const void *right)
{
	const job_end_t *a = left, *b = right;

	return a->end != b->end ? COMPARE(a->end, b->end)
				: COMPARE(a->first_hold, b->first_hold);
}

/* The place of the first job that ends later. */
static size_t place_after(const job_ends_t *ends, time_t end)
{
	size_t low = 0, high = ends->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (ends->items[middle].end <= end)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void job_ends_update(job_ends_t *ends, const layout_t *layout)
{
	bool is_first = !ends->holds_seen;

	for (; ends->holds_seen < layout->holds.count; ends->holds_seen++) {
		const hold_t *hold = &layout->holds.items[ends->holds_seen];
		size_t at =
			is_first ? ends->count : place_after(ends, hold->end);

		if (!hold->is_first)
			continue;
		(void) array_push(*ends);
		memmove(ends->items + at + 1, ends->items + at,
			(ends->count - 1 - at) * sizeof(job_end_t));
		ends->items[at] = (job_end_t){ hold->end, ends->holds_seen };
	}
	if (is_first && ends->count)
		qsort(ends->items, ends->count, sizeof(job_end_t), by_end);
}

tries_t *tries_create(const layout_t *layout, const job_ends_t *ends)
{
	tries_t *tries = xmalloc(sizeof(*tries));

	tries->layout = layout;
	tries->ends = ends;
	return tries;
}

void tries_free(tries_t *tries)
{
	if (!tries)
		return;
	array_each (set, tries->sets) {
		FREE_NULL_BITMAP(set->nodes);
		xfree(set->endings.items);
		xfree(set->starts.items);
	}
	array_each (kept, tries->kept)
		FREE_NULL_BITMAP(kept->nodes);
	for (int i = 0; i < tries->guess_count; i++)
		FREE_NULL_BITMAP(tries->guesses[i]);
	xfree(tries->sets.items);
	xfree(tries->kept.items);
	xfree(tries);
}

static bool runs_on(const layout_t *layout, const job_end_t *job,
		    bitstr_t *nodes)
{
	size_t at = job->first_hold;

	do {
		if (bit_test(nodes, layout->holds.items[at].node))
			return true;
	} while (++at < layout->holds.count &&
		 !layout->holds.items[at].is_first);
	return false;
}

static time_t end_at(const job_ends_t *ends, size_t place)
{
	return place < ends->count ? ends->items[place].end : 0;
}

static node_set_t *set_of(tries_t *tries, bitstr_t *nodes, time_t from)
{
	const layout_t *layout = tries->layout;
	const job_ends_t *ends = tries->ends;
	node_set_t *set;

	array_each (known, tries->sets)
		if (known->from == from && bit_equal(known->nodes, nodes))
			return known;
	set = array_push(tries->sets);
	*set = (node_set_t){ .nodes = bit_copy(nodes), .from = from };
	for (size_t i = 0; i < ends->count; i++) {
		const job_end_t *job = &ends->items[i];

		if (job->end >= from && runs_on(layout, job, nodes))
			*array_push(set->endings) = (ending_t){
				job->end, end_at(ends, i + 1),
				layout->holds.items[job->first_hold].is_guest
			};
	}
	return set;
}

static void add_start(node_set_t *set, time_t start)
{
	*array_push(set->starts) = (planned_t){ .start = start };
}

/* Backfill tries a job from now, and then from each time that nodes come back.
 */
static time_t last_try(const tries_t *tries, time_t start)
{
	time_t from = time(NULL);

	array_each (kept, tries->kept)
		if (kept->end <= start)
			from = MAX(from, kept->end);
	return from;
}

/* The starts that one waiting job may have. */
typedef ARRAY(time_t) starts_t;

static void add_starts(tries_t *tries, bitstr_t *nodes, time_t from,
		       const starts_t *starts)
{
	node_set_t *set = set_of(tries, nodes, from);

	array_each (start, *starts)
		add_start(set, *start);
}

/* Backfill may also have kept the guessed nodes from it, singly or in turn. */
static void add_on_each_guess(tries_t *tries, bitstr_t *nodes,
			      const starts_t *starts)
{
	bitstr_t *fewer = bit_copy(nodes), *fewest = bit_copy(nodes);

	add_starts(tries, nodes, 0, starts);
	for (int i = 0; i < tries->guess_count; i++) {
		bit_copybits(fewer, nodes);
		bit_and_not(fewer, tries->guesses[i]);
		bit_and_not(fewest, tries->guesses[i]);
		add_starts(tries, fewer, 0, starts);
		if (i)
			add_starts(tries, fewest, 0, starts);
	}
	FREE_NULL_BITMAP(fewer);
	FREE_NULL_BITMAP(fewest);
}

static void add_try(tries_t *tries, job_record_t *job, bitstr_t *considered,
		    time_t from, time_t limit, const starts_t *starts)
{
	bitstr_t *nodes = bit_copy(considered);

	array_each (kept, tries->kept)
		if (kept->end > from && kept->start <= from + limit)
			bit_and_not(nodes, kept->nodes);
	compat_drop_reserved(job, from, nodes);
	add_on_each_guess(tries, nodes, starts);
	if (COMPAT_TRIES_FROM_LATER && from > time(NULL) &&
	    from < starts->items[0])
		add_starts(tries, nodes, from, starts);
	FREE_NULL_BITMAP(nodes);
}

static void add_planned(tries_t *tries, job_record_t *job, bitstr_t *considered,
			time_t limit)
{
	time_t start = job->start_time;
	const starts_t starts = { .items = &start, .count = 1 };
	bitstr_t *own = compat_nodes_named(job->sched_nodes);

	add_try(tries, job, considered, last_try(tries, start), limit, &starts);
	add_try(tries, job, considered, start, limit, &starts);
	if (own)
		*array_push(tries->kept) =
			(kept_t){ own, start, earlier(start + limit, NEVER) };
}

/* Returns the node that will be free first, or -1. */
static int first_free(const layout_t *layout, bitstr_t *nodes)
{
	int first = -1;

	bitmap_each (n, nodes)
		if (first < 0 ||
		    layout->nodes[n].last_end < layout->nodes[first].last_end)
			first = n;
	return first;
}

/* A task takes the nodes that are free first. Takes them out of left. */
static void guess_nodes(tries_t *tries, const request_t *request,
			bitstr_t *left)
{
	tally_t tally = { 0 };
	bitstr_t *guess;
	int node;

	if (tries->guess_count == MOST_GUESSES || bit_ffs(left) < 0)
		return;
	guess = tries->guesses[tries->guess_count++] =
		bit_alloc(bit_size(left));
	while (!request_met(request, &tally) &&
	       tally.nodes < MOST_GUESSED_NODES &&
	       (node = first_free(tries->layout, left)) >= 0) {
		bit_set(guess, node);
		bit_clear(left, node);
		tally_add(&tally, tries->layout->nodes[node].size);
	}
}

/* A job that we cannot place exactly may start at any end on its own nodes. */
static void add_estimated(tries_t *tries, const waiter_t *waiter,
			  const request_t *request, bitstr_t *considered,
			  bitstr_t *wanted)
{
	starts_t starts = { 0 };

	*array_push(starts) = waiter->estimate;
	array_each (job, *tries->ends)
		if (waiter->is_vague && job->end > waiter->estimate &&
		    runs_on(tries->layout, job, wanted))
			*array_push(starts) = job->end;
	/* The last task's nodes matter only to the jobs behind it. */
	for (uint32_t task = 1; task < MIN(waiter->tasks, MOST_GUESSES); task++)
		guess_nodes(tries, request, wanted);
	add_try(tries, waiter->job, considered, waiter->estimate,
		request->limit, &starts);
	guess_nodes(tries, request, wanted);
	xfree(starts.items);
}

static void follow_closely(tries_t *tries, const waiter_t *waiter,
			   const partition_t *partition)
{
	job_record_t *job = waiter->job;
	request_t request = request_of_waiter(tries->layout, job, partition);
	bitstr_t *considered = request_considered_nodes(job, partition);
	bitstr_t *wanted = NULL;

	if (!considered)
		return;
	bit_and(considered, avail_node_bitmap);
	if (waiter->estimate != NEVER)
		wanted = request_wanted_nodes(tries->layout, job, &request,
					      partition);
	if (wanted)
		add_estimated(tries, waiter, &request, considered, wanted);
	if (waiter->is_planned)
		add_planned(tries, job, considered, request.limit);
	FREE_NULL_BITMAP(wanted);
	FREE_NULL_BITMAP(considered);
}

void tries_add(tries_t *tries, const waiter_t *waiter,
	       const partition_t *partition)
{
	if ((!waiter->is_planned && waiter->estimate == NEVER) ||
	    !IS_JOB_PENDING(waiter->job))
		return;
	array_each (set, tries->sets)
		for (size_t i = set->starts.count;
		     i-- && !set->starts.items[i].has_followers;)
			set->starts.items[i].has_followers = true;
	if (tries->followed++ < CLOSELY_FOLLOWED)
		follow_closely(tries, waiter, partition);
	else if (waiter->is_planned)
		add_start(set_of(tries, partition->bitmap, 0),
			  waiter->job->start_time);
}

static int by_start(const void *left, const void *right)
{
	const planned_t *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

/* The clock may tick between this and the guest's start. */
static bool holds(const tries_t *tries, const node_set_t *set, time_t end,
		  bool counts)
{
	const job_ends_t *ends = tries->ends;
	windows_t windows = { set->endings.items, set->endings.count,
			      set->starts.items, set->starts.count,
			      tries->layout->window_step };

	for (time_t at = end; at <= end + 1; at++) {
		ending_t guest = { at, end_at(ends, place_after(ends, at)),
				   true };

		if (at >= set->from && !windows_hold(&windows, guest, counts))
			return false;
	}
	return true;
}

void tries_keep_harmless(tries_t *tries, time_t limit, bitstr_t *nodes)
{
	time_t end = time(NULL) + (limit == NEVER ? UNLIMITED_SECONDS : limit);

	array_each (set, tries->sets) {
		if (!tries->is_sorted)
			qsort(set->starts.items, set->starts.count,
			      sizeof(planned_t), by_start);
		if (!holds(tries, set, end, true))
			bit_and_not(nodes, set->nodes);
		if (!holds(tries, set, end, false))
			bit_and(nodes, set->nodes);
	}
	tries->is_sorted = true;
}
