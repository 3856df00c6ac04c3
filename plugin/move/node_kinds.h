/* Nodes that are built alike, on which a job would be given the same. */
#ifndef SPILLWAY_NODE_KINDS_H
#define SPILLWAY_NODE_KINDS_H

#include "plugin/util.h"

/* Each costs a call of the select plugin, under the write locks. */
enum {
	MOST_NODE_KINDS = 8
};

/*
 * Takes out of nodes the first one and all that are built like it, and returns
 * those. They also agree in each of features, a job's list that may be NULL.
 */
bitstr_t *node_kinds_take(bitstr_t *nodes, list_t *features);

bool node_kinds_are_mixed(bitstr_t *nodes);

#endif
