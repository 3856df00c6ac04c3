#include "contrib/cli/engine/queue.h"

#include <string.h>

#include "contrib/cli/engine/vector.h"

/*
 * Each job is in one list, which gives the order, and in the treap of its
 * width, which knows the shortest limit below each entry.
 */
typedef struct lane {
	width_t width; /* without memory, of which there are too many amounts */
	queued_t *root;
} lane_t;

void queue_destroy(queue_t *queue)
{
	g_free(queue->lanes.items);
}

static int compare_widths(width_t a, width_t b)
{
	if (a.cpus != b.cpus)
		return a.cpus < b.cpus ? -1 : 1;
	if (a.node_cpus != b.node_cpus)
		return a.node_cpus < b.node_cpus ? -1 : 1;
	return (a.gpus > b.gpus) - (a.gpus < b.gpus);
}

/* Where the lane of this width is, or belongs. The narrowest is first. */
static size_t lane_index(const queue_t *queue, width_t width)
{
	size_t low = 0, high = queue->lanes.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (compare_widths(queue->lanes.items[middle].width, width) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static lane_t *lane_for(queue_t *queue, width_t width)
{
	size_t index = lane_index(queue, width);
	size_t behind = queue->lanes.count - index;
	lane_t *lane;

	if (behind && !compare_widths(queue->lanes.items[index].width, width))
		return &queue->lanes.items[index];
	lane = vector_push(queue->lanes) - behind;
	memmove(lane + 1, lane, behind * sizeof(*lane));
	width.node_memory = 0;
	*lane = (lane_t){ width, NULL };
	return lane;
}

static queued_t *refreshed(queued_t *entry)
{
	entry->shortest = entry->limit;
	if (entry->left)
		entry->shortest = MIN(entry->shortest, entry->left->shortest);
	if (entry->right)
		entry->shortest = MIN(entry->shortest, entry->right->shortest);
	return entry;
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the treap, which is shallow. */
static queued_t *with_entry(queued_t *root, queued_t *entry)
{
	queued_t *child;

	if (!root)
		return entry;
	root->shortest = MIN(root->shortest, entry->shortest);
	if (queued_before(entry, root)) {
		child = root->left = with_entry(root->left, entry);
		if (child->height <= root->height)
			return root;
		root->left = child->right;
		child->right = refreshed(root);
	} else {
		child = root->right = with_entry(root->right, entry);
		if (child->height <= root->height)
			return root;
		root->right = child->left;
		child->left = refreshed(root);
	}
	return refreshed(child);
}

static queued_t *joined(queued_t *left, queued_t *right)
{
	if (!left || !right)
		return left ? left : right;
	if (left->height > right->height) {
		left->right = joined(left->right, right);
		return refreshed(left);
	}
	right->left = joined(left, right->left);
	return refreshed(right);
}

static queued_t *without_entry(queued_t *root, const queued_t *entry)
{
	if (root == entry)
		return joined(root->left, root->right);
	if (queued_before(entry, root))
		root->left = without_entry(root->left, entry);
	else
		root->right = without_entry(root->right, entry);
	return entry->limit > root->shortest ? root : refreshed(root);
}

static queued_t *first_within(queued_t *root, const queued_t *after,
			      double longest)
{
	for (; root && root->shortest <= longest; root = root->right) {
		queued_t *earlier;

		if (after && !queued_before(after, root))
			continue;
		earlier = first_within(root->left, after, longest);
		if (earlier || root->limit <= longest)
			return earlier ? earlier : root;
	}
	return NULL;
}
/* NOLINTEND(misc-no-recursion) */

/* Looks random, and is the same in every run. */
static uint32_t scrambled(uint32_t job)
{
	uint64_t bits = (job + 1ULL) * 0x9e3779b97f4a7c15ULL;

	return ((bits ^ (bits >> 31)) * 0xbf58476d1ce4e5b9ULL) >> 32;
}

static void add_to_lane(queue_t *queue, queued_t *entry)
{
	lane_t *lane = lane_for(queue, entry->width);

	entry->left = entry->right = NULL;
	entry->shortest = entry->limit;
	lane->root = with_entry(lane->root, entry);
}

static queued_t *earlier_of(queued_t *a, queued_t *b)
{
	return !a || (b && queued_before(b, a)) ? b : a;
}

/* Most jobs go last, or right behind the one that came before them. */
static queued_t *find_next(const queue_t *queue, const queued_t *entry)
{
	queued_t *latest = queue->latest, *next = NULL;

	if (!queue->last || queued_before(queue->last, entry))
		return NULL;
	if (latest && latest->next && queued_before(latest, entry) &&
	    queued_before(entry, latest->next))
		return latest->next;
	vector_each (lane, queue->lanes)
		next = earlier_of(next,
				  first_within(lane->root, entry, INFINITY));
	return next;
}

static void link_pair(queue_t *queue, queued_t *previous, queued_t *next)
{
	*(previous ? &previous->next : &queue->first) = next;
	*(next ? &next->previous : &queue->last) = previous;
}

void queue_add(queue_t *queue, queued_t *entry)
{
	queued_t *next = find_next(queue, entry);

	link_pair(queue, next ? next->previous : queue->last, entry);
	link_pair(queue, entry, next);
	entry->height = scrambled(entry->job);
	add_to_lane(queue, entry);
	queue->latest = entry;
	queue->length++;
}

void queue_remove(queue_t *queue, queued_t *entry)
{
	size_t index = lane_index(queue, entry->width);
	lane_t *lane = &queue->lanes.items[index];

	link_pair(queue, entry->previous, entry->next);
	lane->root = without_entry(lane->root, entry);
	if (!lane->root)
		memmove(lane, lane + 1,
			(--queue->lanes.count - index) * sizeof(*lane));
	if (queue->latest == entry)
		queue->latest = NULL;
	queue->length--;
}

/* Cuts the entries that are in order off the front of a list. */
static queued_t *take_run(queued_t **list)
{
	queued_t *run = *list, *last = run;

	if (!run)
		return NULL;
	while (last->next && queued_before(last, last->next))
		last = last->next;
	*list = last->next;
	last->next = NULL;
	return run;
}

static queued_t *merged(queued_t *a, queued_t *b)
{
	queued_t *first = NULL, **end = &first;

	while (a && b) {
		queued_t **from = queued_before(b, a) ? &b : &a;

		*end = *from;
		end = &(*from)->next;
		*from = *end;
	}
	*end = a ? a : b;
	return first;
}

/* Merges runs, as priorities change little at a time. Only next is kept up. */
static queued_t *sorted(queued_t *run, queued_t *rest)
{
	queued_t *by_size[64] = { run }, *all = NULL;

	while ((run = take_run(&rest))) {
		int size = 0;

		for (; by_size[size]; size++)
			run = merged(g_steal_pointer(&by_size[size]), run);
		by_size[size] = run;
	}
	for (size_t size = 0; size < G_N_ELEMENTS(by_size); size++)
		all = merged(by_size[size], all);
	return all;
}

bool queue_sort(queue_t *queue)
{
	queued_t *rest = queue->first, *run = take_run(&rest), *previous = NULL;

	if (!rest)
		return false;
	vector_each (lane, queue->lanes)
		lane->root = NULL;
	for (queued_t *entry = sorted(run, rest); entry; entry = entry->next) {
		link_pair(queue, previous, entry);
		add_to_lane(queue, entry);
		previous = entry;
	}
	queue->last = previous;
	return true;
}

uint32_t queue_narrowest(const queue_t *queue)
{
	return queue->length ? queue->lanes.items[0].width.cpus : UINT32_MAX;
}

queued_t *queue_first_fit(const queue_t *queue, const queued_t *after,
			  const opening_t *opening)
{
	const holes_t *holes = opening->holes;
	uint32_t widest =
		holes->count ? holes->items[holes->count - 1].room.cpus : 0;
	queued_t *first = NULL;

	vector_each (lane, queue->lanes) {
		if (lane->width.cpus > widest)
			break;
		first = earlier_of(
			first,
			first_within(lane->root, after,
				     opening_length(opening, lane->width)));
	}
	return first;
}
