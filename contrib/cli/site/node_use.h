/* Which nodes each partition's jobs ran on, by their NodeList. */
#ifndef SPILLWAY_SITE_NODE_USE_H
#define SPILLWAY_SITE_NODE_USE_H

#include <stdbool.h>

#include "contrib/cli/trace/trace.h"

/* Nodes are numbered from 0, in the order in which the history names them. */
typedef struct {
	uint32_t *nodes;
	uint32_t count; /* 0 for a list that no job has, or that was left out */
} listed_nodes_t;

/* Sets of nodes have a bit for each, and are NULL if the partition has none. */
typedef struct {
	uint64_t *used, *reused; /* by one job, and by another as well */
	uint32_t used_count, reused_count;
} partition_use_t;

typedef struct {
	listed_nodes_t *lists; /* for each of the trace's */
	size_t list_count;
	partition_use_t *partitions;
	int partition_count;
	uint32_t node_count;
	size_t left_out; /* jobs whose lists were more than could be expanded */
} node_use_t;

/* Its time and memory grow with the jobs, however many nodes they name. */
node_use_t *node_use_read(const trace_t *trace, int partition_count);
void node_use_free(node_use_t *use);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(node_use_t, node_use_free)

static inline bool has_node(const uint64_t *set, uint32_t node)
{
	return set && set[node / 64] >> node % 64 & 1;
}

#endif
