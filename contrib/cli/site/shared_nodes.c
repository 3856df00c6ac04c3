#include "contrib/cli/site/shared_nodes.h"

#include "contrib/cli/trace/overlap.h"

enum {
	/* Nodes that would make further ones are put in the last. */
	MOST_SHARED_POOLS = 2048
};

typedef struct {
	const node_use_t *use;
	size_t words;	  /* in a set of nodes */
	uint32_t *common; /* how many nodes each pair of partitions both used */
} overlaps_t;

static uint32_t *common(const overlaps_t *overlaps, int a, int b)
{
	return &overlaps->common[a * overlaps->use->partition_count + b];
}

static void count_common(overlaps_t *overlaps, int a)
{
	const partition_use_t *partitions = overlaps->use->partitions;

	for (size_t word = 0; partitions[a].used && word < overlaps->words;
	     word++) {
		uint64_t nodes = partitions[a].used[word];

		for (int b = 0; nodes && b < overlaps->use->partition_count;
		     b++)
			if (partitions[b].used)
				*common(overlaps, a, b) += __builtin_popcountll(
					nodes & partitions[b].used[word]);
	}
}

/* Jobs that seldom come back to a node have probably not seen them all. */
static double thoroughness(const partition_use_t *partition)
{
	return (double) partition->reused_count / partition->used_count;
}

/*
 * Whether outer used over half of inner's nodes, or over two thirds if inner is
 * the larger. The less thoroughly outer was used, the fewer will do.
 */
static bool lies_in(const overlaps_t *overlaps, int inner, int outer)
{
	const partition_use_t *wide = &overlaps->use->partitions[outer];
	uint32_t both = *common(overlaps, inner, outer);
	uint32_t nodes = overlaps->use->partitions[inner].used_count;
	double needed = nodes > wide->used_count ? 2.0 / 3 : 0.5;

	return both && both < nodes && nodes <= 2 * wide->used_count &&
	       both > needed * nodes * thoroughness(wide);
}

/*
 * Returns the nodes to add to those that a partition used, or NULL. If it was
 * well used and yet never met another, that one's nodes are other hardware.
 */
static uint64_t *unused_nodes_of(const overlaps_t *overlaps, int partition)
{
	const partition_use_t *all = overlaps->use->partitions;
	int count = overlaps->use->partition_count;
	uint64_t *nodes = NULL;

	for (int other = 0; other < count; other++) {
		if (!lies_in(overlaps, other, partition))
			continue;
		nodes = nodes ?: g_new0(uint64_t, overlaps->words);
		for (size_t i = 0; i < overlaps->words; i++)
			nodes[i] |=
				all[other].used[i] & ~all[partition].used[i];
	}
	if (!nodes || thoroughness(&all[partition]) <= 0.5)
		return nodes;
	for (int other = 0; other < count; other++)
		if (all[other].used && !*common(overlaps, other, partition))
			for (size_t i = 0; i < overlaps->words; i++)
				nodes[i] &= ~all[other].used[i];
	return nodes;
}

/* Returns, for each partition, a set of unused nodes that it has, or NULL. */
static GPtrArray *find_unused_nodes(const node_use_t *use)
{
	int count = use->partition_count;
	uint32_t *pairs = g_new0(uint32_t, count * count);
	overlaps_t overlaps = { use, use->node_count / 64 + 1, pairs };
	GPtrArray *unused = g_ptr_array_new_with_free_func(g_free);

	for (int i = 0; i < count; i++)
		count_common(&overlaps, i);
	for (int i = 0; i < count; i++)
		g_ptr_array_add(unused, unused_nodes_of(&overlaps, i));
	g_free(pairs);
	return unused;
}

/* Stands for the set of partitions that have a node. */
typedef struct {
	uint64_t hash;
	int count;
} members_t;

static GPtrArray *make_pools(pools_t *pools, members_t *members, uint32_t nodes)
{
	g_autoptr(GHashTable) known =
		g_hash_table_new(g_int64_hash, g_int64_equal);
	GPtrArray *pool_of = g_ptr_array_sized_new(nodes);
	pool_t *last_shared = NULL;
	int shared = 0;

	for (uint32_t node = 0; node < nodes; node++) {
		pool_t *pool = g_hash_table_lookup(known, &members[node].hash);

		if (!pool) {
			if (members[node].count == 1)
				pool = pools_add(pools);
			else if (shared++ < MOST_SHARED_POOLS)
				pool = last_shared = pools_add(pools);
			else
				pool = last_shared;
			g_hash_table_insert(known, &members[node].hash, pool);
		}
		g_ptr_array_add(pool_of, pool);
	}
	return pool_of;
}

/* Partitions join in their order. */
static void join_once(pools_t *pools, pool_t *pool, int partition)
{
	guint count = pool->partitions->len;

	if (!count || pool_partition(pool, count - 1) != partition)
		pools_join(pools, pool, partition);
}

static bool is_member(const node_use_t *use, const GPtrArray *unused,
		      int partition, uint32_t node)
{
	return has_node(use->partitions[partition].used, node) ||
	       has_node(unused->pdata[partition], node);
}

GPtrArray *shared_nodes_group(const node_use_t *use, pools_t *pools,
			      bool *is_widened)
{
	g_autoptr(GPtrArray) unused = find_unused_nodes(use);
	members_t *members = g_new0(members_t, use->node_count);
	GPtrArray *pool_of;

	for (int i = 0; i < use->partition_count; i++) {
		for (uint32_t node = 0; node < use->node_count; node++) {
			if (!is_member(use, unused, i, node))
				continue;
			members[node].hash =
				overlap_mix(members[node].hash, i + 1);
			members[node].count++;
			is_widened[i] |= has_node(unused->pdata[i], node);
		}
	}
	pool_of = make_pools(pools, members, use->node_count);
	g_free(members);
	for (uint32_t node = 0; node < use->node_count; node++)
		pool_at(pool_of, node)->nodes++;
	for (int i = 0; i < use->partition_count; i++) {
		for (uint32_t node = 0; node < use->node_count; node++)
			if (is_member(use, unused, i, node))
				join_once(pools, pool_at(pool_of, node), i);
		if (!pools->of[i]->len)
			pools_join(pools, pools_add(pools), i);
	}
	pools_sort(pools);
	return pool_of;
}
