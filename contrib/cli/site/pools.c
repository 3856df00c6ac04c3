#include "contrib/cli/site/pools.h"

static void free_pool(void *item)
{
	pool_t *pool = item;

	g_array_unref(pool->partitions);
	g_hash_table_unref(pool->gpu_types);
	g_free(pool);
}

pools_t *pools_new(int partition_count)
{
	pools_t *pools = g_new(pools_t, 1);

	pools->all = g_ptr_array_new_with_free_func(free_pool);
	pools->of = g_new(GPtrArray *, partition_count);
	pools->partition_count = partition_count;
	for (int i = 0; i < partition_count; i++)
		pools->of[i] = g_ptr_array_new();
	return pools;
}

void pools_free(pools_t *pools)
{
	if (!pools)
		return;
	for (int i = 0; i < pools->partition_count; i++)
		g_ptr_array_unref(pools->of[i]);
	g_free(pools->of);
	g_ptr_array_unref(pools->all);
	g_free(pools);
}

pool_t *pools_add(pools_t *pools)
{
	pool_t *pool = g_new0(pool_t, 1);

	pool->partitions = g_array_new(false, false, sizeof(int));
	pool->gpu_types = g_hash_table_new(NULL, NULL);
	g_ptr_array_add(pools->all, pool);
	return pool;
}

void pools_join(pools_t *pools, pool_t *pool, int partition)
{
	g_array_append_val(pool->partitions, partition);
	g_ptr_array_add(pools->of[partition], pool);
}

static int by_sharing(const void *first, const void *second)
{
	const pool_t *a = *(pool_t *const *) first,
		     *b = *(pool_t *const *) second;
	int more = (int) a->partitions->len - (int) b->partitions->len;

	return more ?: pool_partition(a, 0) - pool_partition(b, 0);
}

void pools_sort(pools_t *pools)
{
	g_ptr_array_sort(pools->all, by_sharing);
	for (int i = 0; i < pools->partition_count; i++)
		g_ptr_array_sort(pools->of[i], by_sharing);
}

double pools_cpus(const GPtrArray *list)
{
	double cpus = 0;

	for (guint i = 0; i < list->len; i++)
		cpus += pool_at(list, i)->size.cpus;
	return cpus;
}

bool pools_are_shared(const pools_t *pools, int partition)
{
	const GPtrArray *list = pools->of[partition];

	for (guint i = 0; i < list->len; i++)
		if (pool_at(list, i)->partitions->len > 1)
			return true;
	return false;
}
