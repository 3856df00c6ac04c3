/* An inferred site in the making: pools of nodes, and who shares each. */
#ifndef SPILLWAY_SITE_POOLS_H
#define SPILLWAY_SITE_POOLS_H

#include "contrib/cli/trace/trace.h"
#include "model/resources.h"

typedef struct {
	GArray *partitions;    /* int */
	resources_t size;      /* but its memory is that of one node, or 0 */
	GHashTable *gpu_types; /* a set of interned names */
	size_t nodes;	       /* that the history names */
	resources_t in_use;    /* kept by peak_use.c */
	bool is_settled;       /* kept by pool_sizes.c */
} pool_t;

typedef struct {
	GPtrArray *all;
	GPtrArray **of; /* for each partition, its own and its shared pools */
	int partition_count;
} pools_t;

pools_t *pools_new(int partition_count);
void pools_free(pools_t *pools);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pools_t, pools_free)

/* Adds an empty pool that no partition has. */
pool_t *pools_add(pools_t *pools);
void pools_join(pools_t *pools, pool_t *pool, int partition);

/* In each list, puts first the pools that the fewest partitions share. */
void pools_sort(pools_t *pools);

double pools_cpus(const GPtrArray *list);

/* Whether a partition has a pool in common with another. */
bool pools_are_shared(const pools_t *pools, int partition);

static inline pool_t *pool_at(const GPtrArray *list, guint index)
{
	return list->pdata[index];
}

static inline int pool_partition(const pool_t *pool, guint index)
{
	return g_array_index(pool->partitions, int, index);
}

/* 0 is unknown. */
static inline double memory_on_a_node(const trace_needs_t *needs)
{
	return needs->nodes ? ceil(needs->memory / needs->nodes) : 0;
}

#endif
