#include "plugin/plan/backfill_windows.h"

#include "model/duration.h"
#include "model/end_windows.h"
#include "plugin/plan/suited_nodes.h"

enum {
	/* A job behind so many is taken to be tried on all of its partition. */
	CLOSELY_FOLLOWED = 16,
	MOST_GUESSES = 8,
	MOST_GUESSED_NODES = 16
};

/* The starts that backfill finds among one set of nodes. */
typedef struct {
	bitstr_t *nodes;
	time_t from; /* jobs that end before this are left out of the windows */
	ARRAY(ending_t) endings;
	ARRAY(planned_t) starts;
} tried_nodes_t;

/* Nodes that backfill keeps for a job, and so from those behind it. */
typedef struct {
	bitstr_t *nodes;
	time_t start, end;
} kept_t;

struct backfill_windows {
	const layout_t *layout;
	const job_ends_t *ends;
	ARRAY(tried_nodes_t) sets;
	ARRAY(kept_t) kept;
	bitstr_t *guesses[MOST_GUESSES]; /* of nodes that it keeps unsaid */
	int guess_count;
	int followed;
	bool is_sorted;
};

static int by_end(const void *left, const void *right)
{
	const job_end_t *a = left, *b = right;

	return a->end != b->end ? COMPARE(a->end, b->end)
				: COMPARE(a->first_part, b->first_part);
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
	bool is_first = !ends->parts_seen;

	for (; ends->parts_seen < layout->table.jobs.count;
	     ends->parts_seen++) {
		const node_job_t *part =
			&layout->table.jobs.items[ends->parts_seen];
		size_t at =
			is_first ? ends->count : place_after(ends, part->end);

		if (!part->is_first)
			continue;
		(void) array_push(*ends);
		memmove(ends->items + at + 1, ends->items + at,
			(ends->count - 1 - at) * sizeof(job_end_t));
		ends->items[at] = (job_end_t){ part->end, ends->parts_seen };
	}
	if (is_first && ends->count)
		qsort(ends->items, ends->count, sizeof(job_end_t), by_end);
}

backfill_windows_t *backfill_windows_create(const layout_t *layout,
					    const job_ends_t *ends)
{
	backfill_windows_t *windows = xmalloc(sizeof(*windows));

	windows->layout = layout;
	windows->ends = ends;
	return windows;
}

void backfill_windows_free(backfill_windows_t *windows)
{
	if (!windows)
		return;
	array_each (set, windows->sets) {
		FREE_NULL_BITMAP(set->nodes);
		xfree(set->endings.items);
		xfree(set->starts.items);
	}
	array_each (kept, windows->kept)
		FREE_NULL_BITMAP(kept->nodes);
	for (int i = 0; i < windows->guess_count; i++)
		FREE_NULL_BITMAP(windows->guesses[i]);
	xfree(windows->sets.items);
	xfree(windows->kept.items);
	xfree(windows);
}

static bool runs_on(const layout_t *layout, const job_end_t *job,
		    bitstr_t *nodes)
{
	size_t at = job->first_part;

	do {
		if (bit_test(nodes, layout->table.jobs.items[at].node))
			return true;
	} while (++at < layout->table.jobs.count &&
		 !layout->table.jobs.items[at].is_first);
	return false;
}

static time_t end_at(const job_ends_t *ends, size_t place)
{
	return place < ends->count ? ends->items[place].end : 0;
}

static tried_nodes_t *set_of(backfill_windows_t *windows, bitstr_t *nodes,
			     time_t from)
{
	const layout_t *layout = windows->layout;
	const job_ends_t *ends = windows->ends;
	tried_nodes_t *set;

	array_each (known, windows->sets)
		if (known->from == from && bit_equal(known->nodes, nodes))
			return known;
	set = array_push(windows->sets);
	*set = (tried_nodes_t){ .nodes = bit_copy(nodes), .from = from };
	for (size_t i = 0; i < ends->count; i++) {
		const job_end_t *job = &ends->items[i];

		if (job->end >= from && runs_on(layout, job, nodes))
			*array_push(set->endings) =
				(ending_t){ job->end, end_at(ends, i + 1),
					    layout->table.jobs
						    .items[job->first_part]
						    .is_guest };
	}
	return set;
}

static void add_start(tried_nodes_t *set, time_t start)
{
	*array_push(set->starts) = (planned_t){ .start = start };
}

/* Backfill tries a job from now, and from each time that nodes come back. */
static time_t last_try(const backfill_windows_t *windows, time_t start)
{
	time_t from = time(NULL);

	array_each (kept, windows->kept)
		if (kept->end <= start)
			from = MAX(from, kept->end);
	return from;
}

/* The starts that one waiting job may have. */
typedef ARRAY(time_t) starts_t;

static void add_starts(backfill_windows_t *windows, bitstr_t *nodes,
		       time_t from, const starts_t *starts)
{
	tried_nodes_t *set = set_of(windows, nodes, from);

	array_each (start, *starts)
		add_start(set, *start);
}

/* Backfill may also have kept the guessed nodes from it, singly or in turn. */
static void add_on_each_guess(backfill_windows_t *windows, bitstr_t *nodes,
			      const starts_t *starts)
{
	bitstr_t *fewer = bit_copy(nodes), *fewest = bit_copy(nodes);

	add_starts(windows, nodes, 0, starts);
	for (int i = 0; i < windows->guess_count; i++) {
		bit_copybits(fewer, nodes);
		bit_and_not(fewer, windows->guesses[i]);
		bit_and_not(fewest, windows->guesses[i]);
		add_starts(windows, fewer, 0, starts);
		if (i)
			add_starts(windows, fewest, 0, starts);
	}
	FREE_NULL_BITMAP(fewer);
	FREE_NULL_BITMAP(fewest);
}

static void add_try(backfill_windows_t *windows, const job_record_t *job,
		    bitstr_t *considered, time_t from, time_t limit,
		    const starts_t *starts)
{
	bitstr_t *nodes = bit_copy(considered);

	array_each (kept, windows->kept)
		if (kept->end > from && kept->start <= from + limit)
			bit_and_not(nodes, kept->nodes);
	compat_drop_reserved(job, from, job->time_limit, nodes);
	add_on_each_guess(windows, nodes, starts);
	if (COMPAT_TRIES_FROM_LATER && from > time(NULL) &&
	    from < starts->items[0])
		add_starts(windows, nodes, from, starts);
	FREE_NULL_BITMAP(nodes);
}

static void add_planned(backfill_windows_t *windows, const job_record_t *job,
			bitstr_t *considered, time_t limit)
{
	time_t start = job->start_time;
	const starts_t starts = { .items = &start, .count = 1 };
	bitstr_t *own = compat_nodes_named(job->sched_nodes);

	add_try(windows, job, considered, last_try(windows, start), limit,
		&starts);
	add_try(windows, job, considered, start, limit, &starts);
	if (own)
		*array_push(windows->kept) =
			(kept_t){ own, start, earlier(start + limit, NEVER) };
}

/* Returns the node that will be free first, or -1. */
static int first_free(const layout_t *layout, bitstr_t *nodes)
{
	int first = -1;

	bitmap_each (n, nodes)
		if (first < 0 || layout->table.nodes[n].last_end <
					 layout->table.nodes[first].last_end)
			first = n;
	return first;
}

/* A task takes the nodes that are free first. Takes them out of left. */
static void guess_nodes(backfill_windows_t *windows, const request_t *request,
			bitstr_t *left)
{
	tally_t tally = { 0 };
	bitstr_t *guess;
	int node;

	if (windows->guess_count == MOST_GUESSES || bit_ffs(left) < 0)
		return;
	guess = windows->guesses[windows->guess_count++] =
		bit_alloc(bit_size(left));
	while (!request_met(request, &tally) &&
	       tally.nodes < MOST_GUESSED_NODES &&
	       (node = first_free(windows->layout, left)) >= 0) {
		bit_set(guess, node);
		bit_clear(left, node);
		tally_add(&tally, windows->layout->table.nodes[node].size);
	}
}

/* A job that we cannot place exactly may start at any end on its own nodes. */
static void add_estimated(backfill_windows_t *windows, const waiter_t *waiter,
			  bitstr_t *considered, bitstr_t *wanted)
{
	const request_t *request = &waiter->request;
	starts_t starts = { 0 };

	*array_push(starts) = waiter->estimate;
	array_each (job, *windows->ends)
		if (waiter->is_vague && job->end > waiter->estimate &&
		    runs_on(windows->layout, job, wanted))
			*array_push(starts) = job->end;
	/* The last task's nodes matter only to the jobs behind it. */
	for (uint32_t task = 1; task < MIN(waiter->tasks, MOST_GUESSES); task++)
		guess_nodes(windows, request, wanted);
	add_try(windows, waiter_job(waiter), considered, waiter->estimate,
		request->limit, &starts);
	guess_nodes(windows, request, wanted);
	xfree(starts.items);
}

/* Those that the job may run on and that are large enough, or NULL. */
static bitstr_t *nodes_of_use(const layout_t *layout, const waiter_t *waiter,
			      const partition_t *partition)
{
	const request_t *request = &waiter->request;
	bitstr_t *nodes =
		nodes_wanted(layout, waiter_job(waiter), request, partition);

	if (!nodes)
		return NULL;
	bitmap_each (n, nodes)
		if (!request_could_use(request, &layout->table.nodes[n]))
			bit_clear(nodes, n);
	return nodes;
}

static void follow_closely(backfill_windows_t *windows, const waiter_t *waiter,
			   const partition_t *partition)
{
	const job_record_t *job = waiter_job(waiter);
	bitstr_t *considered = nodes_considered(job, partition);
	bitstr_t *wanted = NULL;

	if (!considered)
		return;
	bit_and(considered, avail_node_bitmap);
	if (waiter->estimate != NEVER)
		wanted = nodes_of_use(windows->layout, waiter, partition);
	if (wanted)
		add_estimated(windows, waiter, considered, wanted);
	if (waiter->is_planned)
		add_planned(windows, job, considered, waiter->request.limit);
	FREE_NULL_BITMAP(wanted);
	FREE_NULL_BITMAP(considered);
}

void backfill_windows_add(backfill_windows_t *windows, const waiter_t *waiter,
			  const partition_t *partition)
{
	if ((!waiter->is_planned && waiter->estimate == NEVER) ||
	    !IS_JOB_PENDING(waiter_job(waiter)))
		return;
	array_each (set, windows->sets)
		for (size_t i = set->starts.count;
		     i-- && !set->starts.items[i].has_followers;)
			set->starts.items[i].has_followers = true;
	if (windows->followed++ < CLOSELY_FOLLOWED)
		follow_closely(windows, waiter, partition);
	else if (waiter->is_planned)
		add_start(set_of(windows, partition->bitmap, 0),
			  waiter->backfill_start);
}

static int by_start(const void *left, const void *right)
{
	const planned_t *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

/* The clock may tick between this and the guest's start. */
static bool starts_stay(const backfill_windows_t *windows,
			const tried_nodes_t *set, time_t end, bool counts)
{
	const job_ends_t *ends = windows->ends;
	windows_t of_set = { set->endings.items, set->endings.count,
			     set->starts.items, set->starts.count,
			     windows->layout->window_step };

	for (time_t at = end; at <= end + 1; at++) {
		ending_t guest = { at, end_at(ends, place_after(ends, at)),
				   true };

		if (at >= set->from && !windows_stay(&of_set, guest, counts))
			return false;
	}
	return true;
}

void backfill_windows_keep_harmless(backfill_windows_t *windows, time_t limit,
				    bitstr_t *nodes)
{
	time_t end = time(NULL) + (limit == NEVER ? DURATION_UNLIMITED : limit);

	array_each (set, windows->sets) {
		if (!windows->is_sorted)
			qsort(set->starts.items, set->starts.count,
			      sizeof(planned_t), by_start);
		if (!starts_stay(windows, set, end, true))
			bit_and_not(nodes, set->nodes);
		if (!starts_stay(windows, set, end, false))
			bit_and(nodes, set->nodes);
	}
	windows->is_sorted = true;
}
