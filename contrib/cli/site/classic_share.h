/*
 * Fair share under NO_FAIR_TREE or DEPTH_OBLIVIOUS: a factor halves each time
 * that the effective usage grows by the association's share of the cluster.
 */
#ifndef SPILLWAY_SITE_CLASSIC_SHARE_H
#define SPILLWAY_SITE_CLASSIC_SHARE_H

#include "contrib/cli/site/share_tree.h"
#include "contrib/cli/site/site.h"

typedef struct classic_share classic_share_t;

/* The tree must outlive it. */
classic_share_t *classic_share_new(const share_tree_t *tree,
				   const priority_options_t *options);
void classic_share_free(classic_share_t *classic);

/* Sets each user's factor from the summed usage. It allocates nothing. */
void classic_share_rate(classic_share_t *classic, const double *usage,
			double *factors);

#endif
