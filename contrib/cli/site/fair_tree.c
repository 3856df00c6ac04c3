#include "contrib/cli/site/fair_tree.h"

#include <math.h>
#include <stdint.h>

enum {
	/* For each child, after which the order has changed a lot. */
	MOVES_OF_EASY_SORT = 8
};

typedef struct {
	double level; /* what sshare calls Level FS, times the parent's usage */
	int node;
	bool is_user;
} child_t;

typedef struct {
	child_t *children;
	int count;
	int visited;  /* of those, in the current walk */
	bool is_tied; /* with what the walk came to before it */
} family_t;

struct fair_tree {
	const share_tree_t *tree;
	family_t *families; /* one for each node */
	child_t *children;  /* of all of those */
	int user_count;
};

static bool takes_part(const share_node_t *node)
{
	return node->is_user || !node->is_as_parent;
}

fair_tree_t *fair_tree_new(const share_tree_t *tree)
{
	fair_tree_t *fair_tree = g_new(fair_tree_t, 1);
	family_t *families = g_new0(family_t, tree->count);
	child_t *next = g_new(child_t, tree->count);

	*fair_tree = (fair_tree_t){ tree, families, next, 0 };
	for (int i = 1; i < tree->count; i++)
		families[tree->nodes[i].parent].count +=
			takes_part(&tree->nodes[i]);
	for (int i = 0; i < tree->count; i++) {
		const share_node_t *node = &tree->nodes[i];

		families[i].children = next;
		next += families[i].count;
		families[i].count = 0;
		if (i > 0 && takes_part(node)) {
			family_t *family = &families[node->parent];

			family->children[family->count++] =
				(child_t){ 0, i, node->is_user };
		}
		fair_tree->user_count += node->is_user;
	}
	return fair_tree;
}

void fair_tree_free(fair_tree_t *fair_tree)
{
	if (!fair_tree)
		return;
	g_free(fair_tree->families);
	g_free(fair_tree->children);
	g_free(fair_tree);
}

static bool goes_before(const child_t *a, const child_t *b)
{
	if (a->level != b->level)
		return a->level > b->level;
	return a->is_user != b->is_user ? a->is_user : a->node < b->node;
}

/* Sorts the children that are gap apart, unless that takes too many moves. */
static bool insert_each(family_t *family, int gap, int64_t moves)
{
	child_t *children = family->children;

	for (int i = gap; i < family->count && moves >= 0; i++) {
		child_t child = children[i];
		int at = i;

		for (; at >= gap && goes_before(&child, &children[at - gap]);
		     at -= gap, moves--)
			children[at] = children[at - gap];
		children[at] = child;
	}
	return moves >= 0;
}

/* Insertion sort, or else Shell's. qsort() would allocate. */
static void sort_children(family_t *family)
{
	int gap = 1;

	if (insert_each(family, 1,
			(int64_t) MOVES_OF_EASY_SORT * family->count))
		return;
	while (gap < family->count / 3)
		gap = 3 * gap + 1;
	for (; gap > 0; gap /= 3)
		insert_each(family, gap, INT64_MAX);
}

static double level_of(const share_node_t *node, double usage)
{
	if (node->is_as_parent)
		return INFINITY;
	if (node->share <= 0)
		return 0;
	return usage > 0 ? node->share / usage : INFINITY;
}

static void enter(fair_tree_t *fair_tree, int account, bool is_tied,
		  const double *usage)
{
	family_t *family = &fair_tree->families[account];

	for (int i = 0; i < family->count; i++) {
		child_t *child = &family->children[i];

		child->level = level_of(&fair_tree->tree->nodes[child->node],
					usage[child->node]);
	}
	sort_children(family);
	family->visited = 0;
	family->is_tied = is_tied;
}

/*
 * Slurm's manual has tied accounts pool their children. What its code does, and
 * so this too, is tie the first user of one with the last user of the other.
 */
void fair_tree_rank(fair_tree_t *fair_tree, const double *usage,
		    double *factors)
{
	int account = 0, unranked = fair_tree->user_count, rank = unranked;

	enter(fair_tree, account, false, usage);
	while (account >= 0) {
		family_t *family = &fair_tree->families[account];
		const child_t *child = &family->children[family->visited];
		bool is_tied;

		if (family->visited == family->count) {
			account = fair_tree->tree->nodes[account].parent;
			continue;
		}
		is_tied = family->visited++ ? child->level == child[-1].level
					    : family->is_tied;
		if (!child->is_user) {
			account = child->node;
			enter(fair_tree, account, is_tied, usage);
			continue;
		}
		if (!is_tied)
			rank = unranked;
		factors[child->node] = (double) rank / fair_tree->user_count;
		unranked--;
	}
}
