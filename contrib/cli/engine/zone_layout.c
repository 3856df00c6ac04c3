/* How a site's nodes and partitions fall into zones. */
#include "contrib/cli/engine/zone.h"

node_set_t zone_new_set(const zone_t *zone)
{
	int words = node_set_words(zone->table.node_count);

	return (node_set_t){ g_new0(uint64_t, words), words };
}

static int leader_of(int *leaders, int partition)
{
	while (leaders[partition] != partition)
		partition = leaders[partition] = leaders[leaders[partition]];
	return partition;
}

/* Fills owners with one partition of each node, or -1. */
static void find_zones(zones_t *zones, const site_t *site, int *owners)
{
	int *leaders = g_new0(int, zones->partition_count);

	memset(owners, -1, site->nodes->len * sizeof(int));
	for (int i = 0; i < zones->partition_count; i++) {
		const GArray *nodes = site_partition(site, i)->nodes;

		leaders[i] = i;
		for (guint n = 0; n < nodes->len; n++) {
			int *owner = &owners[g_array_index(nodes, int, n)];

			if (*owner >= 0)
				leaders[leader_of(leaders, *owner)] = i;
			*owner = i;
		}
	}
	vector_reserve(zones->all, zones->partition_count);
	for (int i = 0; i < zones->partition_count; i++) {
		zone_t **zone = &zones->partitions[leader_of(leaders, i)].zone;

		if (!*zone) {
			*zone = vector_push(zones->all);
			**zone = (zone_t){
				.index = (int) zones->all.count - 1,
				.has_real_nodes = site->has_real_nodes,
				.all_running = site->backfill.merges_ends
						       ? &zones->running
						       : NULL,
				.spare_part = -1,
			};
		}
		zones->partitions[i].zone = *zone;
		*vector_push((*zone)->partitions) = i;
	}
	g_free(leaders);
}

static bool is_plain_pool(const site_t *site, const GArray *nodes)
{
	const node_kind_t *first = NULL;

	for (guint n = 0; n < nodes->len; n++) {
		const node_kind_t *kind = site_kind(
			site,
			site_kind_index(site, g_array_index(nodes, int, n)));

		first = first ?: kind;
		if (kind->size.gpus > 0 ||
		    kind->size.memory != first->size.memory)
			return false;
	}
	return first;
}

/* Jobs of one partition can preempt each other only by QOS. */
static bool can_be_counted(const zone_t *zone, const site_t *site)
{
	return !site->has_real_nodes && zone->partitions.count == 1 &&
	       site->preemption != PREEMPT_BY_QOS &&
	       is_plain_pool(
		       site,
		       site_partition(site, zone->partitions.items[0])->nodes);
}

static int number_node(zone_t *zone)
{
	if (!zone->is_counted)
		return zone->table.node_count++;
	zone->table.node_count = 1;
	return 0;
}

static int by_tier(const void *left, const void *right, void *site)
{
	return site_partition(site, *(const int *) right)->tier -
	       site_partition(site, *(const int *) left)->tier;
}

static void make_room(zone_t *zone, const site_t *site)
{
	int count = zone->table.node_count;

	zone->table.nodes = g_new0(node_t, count);
	zone->kinds = g_new(const node_kind_t *, count);
	zone->yielded = g_new0(resources_t, count);
	zone->sharers = g_new0(zone_partition_t **, count);
	zone->roomy = zone_new_set(zone);
	zone->yielding = zone_new_set(zone);
	zone->suspended = zone_new_set(zone);
	zone->suspended_counts = g_new0(int, count);
	g_qsort_with_data(zone->partitions.items, (int) zone->partitions.count,
			  sizeof(int), by_tier, (void *) site);
}

static void add_node(zone_t *zone, int index, const site_t *site, int of_site)
{
	const node_kind_t *kind =
		site_kind(site, site_kind_index(site, of_site));
	node_t *node = &zone->table.nodes[index];
	double counted = node->size.cpus;

	*node = (node_t){ .size = kind->size,
			  .memory = kind->size.memory,
			  .first_job = -1,
			  .threads = kind->threads,
			  .usable = true };
	node->size.cpus += counted;
	if (!site->schedules_memory)
		node->size.memory = 0;
	zone->kinds[index] = kind;
	if (node->size.cpus > 0)
		node_set_add(&zone->roomy, index);
}

/* Nodes of the same partitions have one list. grown has those made so far. */
static zone_partition_t **with_sharer(zones_t *zones, GHashTable *grown,
				      zone_partition_t **sharers,
				      zone_partition_t *partition)
{
	zone_partition_t **list = g_hash_table_lookup(grown, sharers);
	size_t count = 0;

	if (list)
		return list;
	while (sharers && sharers[count])
		count++;
	list = g_new0(zone_partition_t *, count + 2);
	list[count] = partition;
	while (count--)
		list[count] = sharers[count];
	g_ptr_array_add(zones->sharer_lists, list);
	g_hash_table_insert(grown, sharers, list);
	return list;
}

static void fill_partition(zones_t *zones, const site_t *site, int index,
			   const int *numbers)
{
	g_autoptr(GHashTable) grown = g_hash_table_new(NULL, NULL);
	zone_partition_t *partition = &zones->partitions[index];
	const GArray *nodes = site_partition(site, index)->nodes;
	zone_t *zone = partition->zone;

	partition->nodes = zone_new_set(zone);
	for (guint n = 0; n < nodes->len; n++) {
		int node = numbers[g_array_index(nodes, int, n)];

		if (node_set_has(&partition->nodes, node))
			continue;
		node_set_add(&partition->nodes, node);
		*vector_push(partition->list) = node;
		partition->size = resources_add(partition->size,
						zone->table.nodes[node].size);
		zone->sharers[node] = with_sharer(
			zones, grown, zone->sharers[node], partition);
	}
}

void zones_init(zones_t *zones, const site_t *site)
{
	int count = (int) site->nodes->len;
	int *owners = g_new(int, count + 1);
	int *numbers = g_new0(int, count + 1);

	*zones = (zones_t){
		.partitions = g_new0(zone_partition_t, site->partitions->len),
		.partition_count = (int) site->partitions->len,
		.sharer_lists = g_ptr_array_new_with_free_func(g_free),
	};
	find_zones(zones, site, owners);
	vector_each (zone, zones->all)
		zone->is_counted = can_be_counted(zone, site);
	for (int n = 0; n < count; n++)
		if (owners[n] >= 0)
			numbers[n] =
				number_node(zones->partitions[owners[n]].zone);
	vector_each (zone, zones->all)
		make_room(zone, site);
	for (int n = 0; n < count; n++)
		if (owners[n] >= 0)
			add_node(zones->partitions[owners[n]].zone, numbers[n],
				 site, n);
	for (int i = 0; i < zones->partition_count; i++)
		fill_partition(zones, site, i, numbers);
	g_free(owners);
	g_free(numbers);
}

void zones_destroy(zones_t *zones)
{
	vector_each (zone, zones->all) {
		g_free(zone->partitions.items);
		g_free(zone->table.nodes);
		g_free(zone->table.jobs.items);
		g_free(zone->kinds);
		g_free(zone->roomy.words);
		g_free(zone->yielding.words);
		g_free(zone->yielded);
		g_free(zone->suspended.words);
		g_free(zone->suspended_counts);
		g_free(zone->running.items);
		g_free(zone->parts.items);
		g_free(zone->sharers);
	}
	for (int i = 0; i < zones->partition_count; i++) {
		g_free(zones->partitions[i].nodes.words);
		g_free(zones->partitions[i].list.items);
	}
	g_free(zones->all.items);
	g_free(zones->running.items);
	g_free(zones->partitions);
	g_ptr_array_unref(zones->sharer_lists);
}
