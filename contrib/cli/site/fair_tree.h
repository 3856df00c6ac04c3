/*
 * Fair Tree: ranks the users by a walk that takes the children of each account
 * in the order of their shares over their usage.
 */
#ifndef SPILLWAY_SITE_FAIR_TREE_H
#define SPILLWAY_SITE_FAIR_TREE_H

#include "contrib/cli/site/share_tree.h"

typedef struct fair_tree fair_tree_t;

/* The tree must outlive it. */
fair_tree_t *fair_tree_new(const share_tree_t *tree);
void fair_tree_free(fair_tree_t *fair_tree);

/*
 * Sets each user's factor from the summed usage. It allocates nothing, and
 * takes linear time if the order is much as in the last call.
 */
void fair_tree_rank(fair_tree_t *fair_tree, const double *usage,
		    double *factors);

#endif
