#include "contrib/cli/engine/depth.h"

#include "model/heap.h"

enum {
	/* Of the jobs that a cycle passes over, to each that it tries. */
	MOST_SKIPPED = 20
};

void depth_init(depth_t *depth, const waiting_t *waiting,
		const backfill_options_t *options)
{
	*depth = (depth_t){
		.waiting = waiting,
		.options = options,
		.marked_at = NAN,
		.last = g_new0(queued_t, waiting->site->partitions->len),
		.counts = g_hash_table_new(NULL, NULL),
	};
}

void depth_destroy(depth_t *depth)
{
	g_free(depth->last);
	g_free(depth->heads.items);
	g_hash_table_unref(depth->counts);
}

static bool has_quotas(const backfill_options_t *options)
{
	return options->depth_per_user || options->depth_per_partition ||
	       options->depth_per_user_partition;
}

static bool is_above(size_t count, unsigned limit)
{
	return limit && count > limit;
}

bool depth_is_short(const depth_t *depth)
{
	const backfill_options_t *options = depth->options;
	size_t count = depth->waiting->entry_count;

	return is_above(count, options->depth) ||
	       is_above(count, options->depth_per_user) ||
	       is_above(count, options->depth_per_partition) ||
	       is_above(count, options->depth_per_user_partition);
}

size_t depth_bound(const depth_t *depth)
{
	size_t most = depth->options->depth;

	if (!most)
		return SIZE_MAX;
	return has_quotas(depth->options) ? MOST_SKIPPED * most : most;
}

/* NOLINTBEGIN(performance-no-int-to-ptr): the table holds only numbers. */
static bool take_quota(depth_t *depth, const entry_t *entry)
{
	const backfill_options_t *options = depth->options;
	gsize user = g_array_index(depth->waiting->trace->jobs, trace_job_t,
				   entry->queued.job)
			     .user;
	gsize partition = entry->partition + 1U;
	const struct {
		gsize key;
		unsigned limit;
	} quotas[] = {
		{ user << 17, options->depth_per_user },
		{ partition << 1 | 1, options->depth_per_partition },
		{ user << 17 | partition << 1,
		  options->depth_per_user_partition },
	};
	gsize counts[G_N_ELEMENTS(quotas)] = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(quotas); i++) {
		if (quotas[i].limit)
			counts[i] = 1 + (gsize) g_hash_table_lookup(
						depth->counts,
						(void *) quotas[i].key);
		if (is_above(counts[i], quotas[i].limit))
			return false;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(quotas); i++)
		if (counts[i])
			g_hash_table_insert(depth->counts,
					    (void *) quotas[i].key,
					    (void *) counts[i]);
	return true;
}
/* NOLINTEND(performance-no-int-to-ptr) */

static bool is_first(const void *a, const void *b)
{
	return entry_before(*(entry_t *const *) a, *(entry_t *const *) b);
}

static heap_t heads_of(const depth_t *depth)
{
	return (heap_t){ depth->heads.items, depth->heads.count,
			 sizeof(entry_t *), is_first };
}

static void gather_heads(depth_t *depth)
{
	depth->heads.count = 0;
	for (guint i = 0; i < depth->waiting->site->partitions->len; i++) {
		entry_t *head = entry_of(depth->waiting->lines[i].queue.first);

		depth->last[i].rank = -INFINITY;
		if (!head)
			continue;
		vector_reserve(depth->heads, 1);
		heap_push(heads_of(depth), &head);
		depth->heads.count++;
	}
}

static entry_t *take_first(depth_t *depth)
{
	entry_t *first = depth->heads.items[0];
	entry_t *next = entry_of(first->queued.next);

	if (next) {
		heap_replace(heads_of(depth), 0, &next);
	} else {
		heap_pop(heads_of(depth));
		depth->heads.count--;
	}
	return first;
}

static void mark_reached(depth_t *depth)
{
	bool counts = has_quotas(depth->options);
	size_t reached = 0;

	depth->mark++;
	g_hash_table_remove_all(depth->counts);
	gather_heads(depth);
	for (size_t left = depth_bound(depth); left && depth->heads.count;
	     left--) {
		entry_t *entry = take_first(depth);

		if (counts && !take_quota(depth, entry))
			continue;
		entry->tested = depth->mark;
		depth->last[entry->partition].rank = entry->queued.rank;
		depth->last[entry->partition].job = entry->queued.job;
		if (++reached == depth->options->depth)
			return;
	}
}

reach_t depth_reach(depth_t *depth, const entry_t *entry, double now)
{
	if (!depth_is_short(depth))
		return DEPTH_REACHED;
	if (depth->marked_at != now)
		mark_reached(depth);
	depth->marked_at = now;
	if (queued_before(&depth->last[entry->partition], &entry->queued))
		return DEPTH_BEYOND;
	return entry->tested == depth->mark || !has_quotas(depth->options)
		       ? DEPTH_REACHED
		       : DEPTH_SKIPPED;
}

void depth_forget(depth_t *depth)
{
	depth->marked_at = NAN;
}
