#include "contrib/cli/site/share_tree.h"

#include "contrib/cli/site/associations.h"

static share_node_t node_of(const share_tree_t *tree,
			    const association_t *association)
{
	share_node_t node = { .parent = association->parent->index,
			      .share = limit_or(association->terms.shares, 1),
			      .is_user = association->user != NULL };

	if (tree->nodes[node.parent].is_as_parent)
		node.parent = tree->nodes[node.parent].parent;
	node.is_as_parent = node.share == SHARES_OF_PARENT;
	if (node.is_as_parent)
		node.share = 0;
	return node;
}

share_tree_t share_tree_of(const GPtrArray *associations)
{
	share_tree_t tree = { g_new0(share_node_t, associations->len),
			      (int) associations->len };
	double *of_children = g_new0(double, tree.count);

	tree.nodes[0] = (share_node_t){ .parent = -1, .share = 1 };
	for (int i = 1; i < tree.count; i++) {
		tree.nodes[i] = node_of(&tree, associations->pdata[i]);
		of_children[tree.nodes[i].parent] += tree.nodes[i].share;
	}
	for (int i = 1; i < tree.count; i++)
		if (tree.nodes[i].share > 0)
			tree.nodes[i].share /=
				of_children[tree.nodes[i].parent];
	g_free(of_children);
	return tree;
}

void share_tree_sum(const share_tree_t *tree, double *usage)
{
	for (int i = tree->count - 1; i > 0; i--)
		usage[tree->nodes[i].parent] += usage[i];
}
