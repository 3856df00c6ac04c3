#include "contrib/cli/site/site.h"

enum {
	/* What a pool takes to fill or to plan grows with its nodes. */
	MOST_NODES_OF_POOLS = 32768,
	MOST_NODES_OF_A_POOL = 1024,
	/* A kind that is listed twice costs only a little time. */
	KINDS_COMPARED = 1000
};

static void clear_partition(void *item)
{
	site_partition_t *partition = item;

	g_array_unref(partition->nodes);
	if (partition->known_constraints)
		g_hash_table_unref(partition->known_constraints);
	billing_clear(&partition->billing);
}

site_t *site_new(void)
{
	site_t *site = g_new(site_t, 1);

	*site = (site_t){
		.kinds = g_array_new(false, false, sizeof(node_kind_t)),
		.nodes = g_array_new(false, false, sizeof(int)),
		.partitions =
			g_array_new(false, false, sizeof(site_partition_t)),
		.backfill = { .window = INFINITY, .reservations = 1 },
		.notes = g_ptr_array_new_with_free_func(g_free),
	};
	g_array_set_clear_func(site->partitions, clear_partition);
	return site;
}

void site_free(site_t *site)
{
	if (!site)
		return;
	g_array_unref(site->kinds);
	g_array_unref(site->nodes);
	g_array_unref(site->partitions);
	g_ptr_array_unref(site->notes);
	accounts_free(site->accounts);
	g_free(site->file);
	g_free(site->params);
	g_free(site);
}

site_partition_t site_open_partition(const char *name)
{
	return (site_partition_t){
		.name = g_intern_string(name),
		.max_time = INFINITY,
		.max_nodes = INFINITY,
		.max_memory_per_cpu = INFINITY,
		.max_memory_per_node = INFINITY,
		.tier = 1,
		.job_factor = 1,
		.billing = BILLING_BY_CPU,
	};
}

int site_add_partition(site_t *site, const char *name)
{
	site_partition_t partition = site_open_partition(name);

	partition.nodes = g_array_new(false, false, sizeof(int));
	g_array_append_val(site->partitions, partition);
	return (int) site->partitions->len - 1;
}

int site_find_partition(const site_t *site, const char *name)
{
	for (guint i = 0; i < site->partitions->len; i++)
		if (!g_strcmp0(site_partition(site, (int) i)->name, name))
			return (int) i;
	return -1;
}

static bool are_alike(const node_kind_t *a, const node_kind_t *b)
{
	return a->size.cpus == b->size.cpus &&
	       a->size.memory == b->size.memory &&
	       a->size.gpus == b->size.gpus && a->threads == b->threads &&
	       a->weight == b->weight && a->features == b->features &&
	       a->gpu_types == b->gpu_types &&
	       a->has_unknown_features == b->has_unknown_features;
}

int site_add_nodes(site_t *site, node_kind_t kind, int count)
{
	int first = (int) site->nodes->len, index = (int) site->kinds->len - 1;
	int oldest = MAX(index - KINDS_COMPARED, 0);

	kind.threads = MAX(kind.threads, 1);
	while (index >= oldest && !are_alike(site_kind(site, index), &kind))
		index--;
	if (index < oldest) {
		index = (int) site->kinds->len;
		g_array_append_val(site->kinds, kind);
	}
	for (int i = 0; i < count; i++)
		g_array_append_val(site->nodes, index);
	return first;
}

void site_join(site_t *site, int partition, int node)
{
	site_partition_t *joined = site_partition(site, partition);

	g_array_append_val(joined->nodes, node);
	joined->size = resources_add(
		joined->size,
		site_kind(site, site_kind_index(site, node))->size);
}

int site_add_pool(site_t *site, node_kind_t pool, uint32_t grain,
		  int pool_count)
{
	int most = CLAMP(MOST_NODES_OF_POOLS / pool_count, 1,
			 MOST_NODES_OF_A_POOL);
	double cpus = pool.size.cpus;
	int first;

	/* Any of its GPUs may go with any of its CPUs. */
	if (pool.size.gpus > 0)
		return site_add_nodes(site, pool, 1);
	pool.size.cpus = grain * ceil(cpus / grain / most);
	first = site_add_nodes(site, pool, (int) (cpus / pool.size.cpus));
	pool.size.cpus = fmod(cpus, pool.size.cpus);
	if (pool.size.cpus > 0)
		site_add_nodes(site, pool, 1);
	return first;
}

site_t *site_of_pools(const char *const *names, const uint32_t *cpus, int count)
{
	site_t *site = site_new();

	for (int i = 0; i < count; i++) {
		int partition = site_add_partition(site, names ? names[i] : "");
		int node = site_add_pool(
			site, (node_kind_t){ .size.cpus = cpus[i] }, 1, count);

		while (node < (int) site->nodes->len)
			site_join(site, partition, node++);
	}
	return site;
}

resources_t site_size(const site_t *site, int *count)
{
	bool *seen = g_new0(bool, site->nodes->len + 1);
	resources_t size = { 0 };
	int nodes = 0;

	for (guint i = 0; i < site->partitions->len; i++) {
		const GArray *own = site_partition(site, (int) i)->nodes;

		for (guint j = 0; j < own->len; j++) {
			int node = g_array_index(own, int, j);

			if (seen[node])
				continue;
			seen[node] = true;
			nodes++;
			size = resources_add(
				size,
				site_kind(site, site_kind_index(site, node))
					->size);
		}
	}
	g_free(seen);
	if (count)
		*count = nodes;
	return size;
}

void site_note(site_t *site, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_ptr_array_add(site->notes, g_strdup_vprintf(format, arguments));
	va_end(arguments);
}
