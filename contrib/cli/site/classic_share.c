#include "contrib/cli/site/classic_share.h"

#include "contrib/cli/site/priority_flags.h"

/* How strongly a parent that is far from its share outweighs its children. */
#define PARENT_PULL 5.0

/* As fractions of the whole cluster's. */
typedef struct {
	double share;
	double effective_usage;
	double usage_of_children; /* that have shares of their own */
} portion_t;

struct classic_share {
	const share_tree_t *tree;
	portion_t *portions; /* one for each node */
	double dampening;
	bool is_depth_oblivious;
};

classic_share_t *classic_share_new(const share_tree_t *tree,
				   const priority_options_t *options)
{
	classic_share_t *classic = g_new(classic_share_t, 1);
	portion_t *portions = g_new0(portion_t, tree->count);

	*classic =
		(classic_share_t){ tree, portions, fmax(options->dampening, 1),
				   options->flags & PRIORITY_DEPTH_OBLIVIOUS };
	portions[0] = (portion_t){ .share = 1, .effective_usage = 1 };
	for (int i = 1; i < tree->count; i++) {
		const share_node_t *node = &tree->nodes[i];

		portions[i].share = portions[node->parent].share *
				    (node->is_as_parent ? 1 : node->share);
	}
	return classic;
}

void classic_share_free(classic_share_t *classic)
{
	if (!classic)
		return;
	g_free(classic->portions);
	g_free(classic);
}

static double oblivious_usage(double usage, const portion_t *own,
			      const portion_t *parent)
{
	double of_parent, among_siblings, power = 1;

	if (!usage || !own->share || !parent->effective_usage)
		return usage;
	of_parent = parent->effective_usage / parent->share;
	among_siblings = usage / parent->usage_of_children /
			 (own->share / parent->share);
	if ((of_parent - 1) * (among_siblings - 1) < 0)
		power = 1 / (1 + pow(PARENT_PULL * log(of_parent), 2));
	return of_parent * pow(among_siblings, power) * own->share;
}

static double effective_usage(const classic_share_t *classic, int index,
			      double usage)
{
	const share_node_t *node = &classic->tree->nodes[index];
	const portion_t *parent = &classic->portions[node->parent];

	if (node->is_as_parent)
		return parent->effective_usage;
	if (node->parent == 0)
		return usage;
	if (classic->is_depth_oblivious)
		return oblivious_usage(usage, &classic->portions[index],
				       parent);
	return usage + (parent->effective_usage - usage) * node->share;
}

static void sum_children(classic_share_t *classic, const double *usage,
			 double scale)
{
	const share_tree_t *tree = classic->tree;

	for (int i = 0; i < tree->count; i++) {
		const share_node_t *node = &tree->nodes[i];

		classic->portions[i].usage_of_children = 0;
		if (i > 0 && !node->is_as_parent)
			classic->portions[node->parent].usage_of_children +=
				usage[i] * scale;
	}
}

void classic_share_rate(classic_share_t *classic, const double *usage,
			double *factors)
{
	double scale = usage[0] > 0 ? 1 / usage[0] : 0;

	if (classic->is_depth_oblivious)
		sum_children(classic, usage, scale);
	for (int i = 1; i < classic->tree->count; i++) {
		portion_t *own = &classic->portions[i];

		own->effective_usage =
			effective_usage(classic, i, usage[i] * scale);
		if (classic->tree->nodes[i].is_user && own->share > 0)
			factors[i] = exp2(-own->effective_usage /
					  (own->share * classic->dampening));
	}
}
