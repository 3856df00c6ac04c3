/*
 * The associations as fair share sees them. The children of an account with
 * Fairshare=parent count as children of the next account above it.
 */
#ifndef SPILLWAY_SITE_SHARE_TREE_H
#define SPILLWAY_SITE_SHARE_TREE_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
	int parent;   /* before it; -1 for root */
	double share; /* of its parent's, from 0 to 1 */
	bool is_user;
	bool is_as_parent; /* Fairshare=parent */
} share_node_t;

typedef struct {
	share_node_t *nodes; /* one for each association */
	int count;
} share_tree_t;

/* Free its nodes with g_free(). */
share_tree_t share_tree_of(const GPtrArray *associations);

/* Turns each node's own usage into that of all at or below it. */
void share_tree_sum(const share_tree_t *tree, double *usage);

#endif
