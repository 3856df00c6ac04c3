#include "contrib/cli/replay/queue.h"

#include <glib.h>

/*
 * Each job is in one list, which gives the order, and in the treap of its
 * width, which knows the shortest limit below each node.
 */
typedef struct node {
	queued_t entry; /* first, so that an entry is its node */
	float shortest;
	uint32_t height; /* above that of its children */
	struct node *left, *right;
	struct node *previous, *next;
} node_t;

typedef struct {
	uint32_t cpus;
	node_t *root;
} lane_t;

struct queue {
	GArray *lanes; /* narrowest first; none is empty */
	node_t ends;   /* closes the list into a ring */
	node_t *rear;  /* the first behind the front, or ends */
	size_t length;
};

queue_t *queue_new(void)
{
	queue_t *queue = g_new0(queue_t, 1);

	queue->lanes = g_array_new(false, false, sizeof(lane_t));
	queue->rear = queue->ends.previous = queue->ends.next = &queue->ends;
	return queue;
}

void queue_free(queue_t *queue)
{
	if (!queue)
		return;
	for (node_t *node = queue->ends.next, *next; node != &queue->ends;
	     node = next) {
		next = node->next;
		g_free(node);
	}
	g_array_unref(queue->lanes);
	g_free(queue);
}

static lane_t *lane_at(const queue_t *queue, size_t index)
{
	return &g_array_index(queue->lanes, lane_t, index);
}

/* The index of the first lane that is at least this wide. */
static size_t lane_index(const queue_t *queue, uint32_t cpus)
{
	size_t low = 0, high = queue->lanes->len;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (lane_at(queue, middle)->cpus < cpus)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static node_t *refreshed(node_t *node)
{
	node->shortest = node->entry.limit;
	if (node->left)
		node->shortest = MIN(node->shortest, node->left->shortest);
	if (node->right)
		node->shortest = MIN(node->shortest, node->right->shortest);
	return node;
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the treap, which is shallow. */
static node_t *with_node(node_t *root, node_t *node)
{
	node_t *child;

	if (!root)
		return node;
	root->shortest = MIN(root->shortest, node->shortest);
	if (queued_before(&node->entry, &root->entry)) {
		child = root->left = with_node(root->left, node);
		if (child->height <= root->height)
			return root;
		root->left = child->right;
		child->right = refreshed(root);
	} else {
		child = root->right = with_node(root->right, node);
		if (child->height <= root->height)
			return root;
		root->right = child->left;
		child->left = refreshed(root);
	}
	return refreshed(child);
}

static node_t *joined(node_t *left, node_t *right)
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

/* Also takes the entry's node out of the list, and frees it. */
static node_t *without_entry(node_t *root, const queued_t *entry)
{
	if (root->entry.job == entry->job) {
		node_t *rest = joined(root->left, root->right);

		root->previous->next = root->next;
		root->next->previous = root->previous;
		g_free(root);
		return rest;
	}
	if (queued_before(entry, &root->entry))
		root->left = without_entry(root->left, entry);
	else
		root->right = without_entry(root->right, entry);
	return entry->limit > root->shortest ? root : refreshed(root);
}
/* NOLINTEND(misc-no-recursion) */

static node_t *first_after(const queue_t *queue, const queued_t *after,
			   uint32_t widest)
{
	node_t *first = NULL;

	for (size_t i = 0;
	     i < queue->lanes->len && lane_at(queue, i)->cpus <= widest; i++) {
		node_t *node = lane_at(queue, i)->root;

		while (node) {
			if (after && !queued_before(after, &node->entry)) {
				node = node->right;
				continue;
			}
			if (!first ||
			    queued_before(&node->entry, &first->entry))
				first = node;
			node = node->left;
		}
	}
	return first;
}

/* Looks random, and is the same in every run. */
static uint32_t scrambled(uint32_t job)
{
	uint64_t bits = (job + 1ULL) * 0x9e3779b97f4a7c15ULL;

	return ((bits ^ (bits >> 31)) * 0xbf58476d1ce4e5b9ULL) >> 32;
}

void queue_add(queue_t *queue, queued_t entry)
{
	size_t index = lane_index(queue, entry.cpus);
	node_t *node = g_new(node_t, 1);
	node_t *next = &queue->ends;
	lane_t *lane;

	if (queue->length++ && queued_before(&entry, &next->previous->entry))
		next = first_after(queue, &entry, UINT32_MAX);
	*node = (node_t){ .entry = entry,
			  .shortest = entry.limit,
			  .height = scrambled(entry.job),
			  .previous = next->previous,
			  .next = next };
	node->previous->next = next->previous = node;
	if (queue->length > QUEUE_FRONT && queue_is_in_front(queue, &entry))
		queue->rear = queue->rear->previous;

	if (index == queue->lanes->len ||
	    lane_at(queue, index)->cpus != entry.cpus)
		g_array_insert_vals(queue->lanes, index,
				    &(lane_t){ entry.cpus, NULL }, 1);
	lane = lane_at(queue, index);
	lane->root = with_node(lane->root, node);
}

void queue_remove(queue_t *queue, queued_t entry)
{
	size_t index = lane_index(queue, entry.cpus);
	lane_t *lane = lane_at(queue, index);

	if (queue->length > QUEUE_FRONT &&
	    !queued_before(&queue->rear->entry, &entry))
		queue->rear = queue->rear->next;
	lane->root = without_entry(lane->root, &entry);
	if (!lane->root)
		g_array_remove_index(queue->lanes, index);
	queue->length--;
}

size_t queue_length(const queue_t *queue)
{
	return queue->length;
}

const queued_t *queue_last(const queue_t *queue)
{
	return queue->length ? &queue->ends.previous->entry : NULL;
}

bool queue_is_in_front(const queue_t *queue, const queued_t *entry)
{
	return queue->rear == &queue->ends ||
	       queued_before(entry, &queue->rear->entry);
}

uint32_t queue_narrowest(const queue_t *queue)
{
	return queue->length ? lane_at(queue, 0)->cpus : UINT32_MAX;
}

const queued_t *queue_next(const queue_t *queue, const queued_t *after,
			   uint32_t widest)
{
	const node_t *next =
		(after ? (const node_t *) after : &queue->ends)->next;

	if (next == &queue->ends)
		return NULL;
	if (next->entry.cpus > widest)
		next = first_after(queue, after, widest);
	return next ? &next->entry : NULL;
}

/* The root's shortest limit must be within longest. */
static const queued_t *first_within(const node_t *node, double longest)
{
	for (;;) {
		if (node->left && node->left->shortest <= longest)
			node = node->left;
		else if (node->entry.limit <= longest)
			return &node->entry;
		else
			node = node->right;
	}
}

const queued_t *queue_first_fit(const queue_t *queue, const hole_t *holes,
				size_t count, double now, double speed)
{
	const queued_t *first = NULL;

	for (size_t i = 0; i < queue->lanes->len; i++) {
		const lane_t *lane = lane_at(queue, i);
		const queued_t *entry;
		double longest;

		while (count && holes[count - 1].cpus < lane->cpus)
			count--;
		if (!count)
			break;
		longest = (holes[count - 1].until - now) * speed;
		if (lane->root->shortest > longest)
			continue;
		entry = first_within(lane->root, longest);
		if (!first || queued_before(entry, first))
			first = entry;
	}
	return first;
}
