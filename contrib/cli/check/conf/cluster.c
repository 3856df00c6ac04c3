#include "contrib/cli/check/conf/cluster.h"

#include "contrib/cli/check/findings.h"

bool cluster_schedules_memory(void)
{
	return slurm_conf.select_type_param & CR_MEMORY;
}

bool cluster_gives_whole_nodes(void)
{
	return !g_strcmp0(slurm_conf.select_type, "select/linear");
}

bool cluster_preempts_by_tier(void)
{
	return !g_strcmp0(slurm_conf.preempt_type, "preempt/partition_prio");
}

bool cluster_preempts_by_qos(void)
{
	return !g_strcmp0(slurm_conf.preempt_type, "preempt/qos");
}

bool cluster_uses_spillway(void)
{
	return !g_strcmp0(slurm_conf.schedtype, "sched/spillway");
}

uint16_t cluster_preempt_mode(const slurm_conf_partition_t *line)
{
	return line->preempt_mode != NO_VAL16 && cluster_preempts_by_tier()
		       ? line->preempt_mode
		       : slurm_conf.preempt_mode;
}

GStrv cluster_split_params(const char *params)
{
	g_autoptr(GStrvBuilder) items = g_strv_builder_new();
	g_auto(GStrv) pieces = g_strsplit(params ? params : "", ",", 0);

	for (char **piece = pieces; *piece; piece++)
		if (*g_strstrip(*piece))
			g_strv_builder_add(items, *piece);
	return g_strv_builder_end(items);
}

GStrv cluster_expand(const char *expression)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	void *hosts = hostlist_create(expression);
	char *name;

	while (hosts && (name = hostlist_shift(hosts))) {
		g_strv_builder_add(names, name);
		free(name);
	}
	hostlist_destroy(hosts);
	return g_strv_builder_end(names);
}

static GHashTable *read_nodes(void)
{
	GHashTable *nodes =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	slurm_conf_node_t **lines;
	int count = slurm_conf_nodename_array(&lines);

	for (int i = 0; i < count; i++) {
		g_auto(GStrv) names = cluster_expand(lines[i]->nodenames);

		for (char **name = names; *name; name++)
			g_hash_table_insert(nodes, g_strdup(*name), lines[i]);
	}
	return nodes;
}

typedef struct {
	const cluster_t *cluster;
	partition_t *partition;
	char *undefined; /* the first name that is no node */
} listing_t;

/* With no feature, adds every node. */
static void add_featured(listing_t *listing, const char *feature)
{
	const slurm_conf_node_t *last = NULL;
	bool matches = false;
	GHashTableIter at;
	void *name, *line;

	g_hash_table_iter_init(&at, listing->cluster->nodes);
	while (g_hash_table_iter_next(&at, &name, &line)) {
		if (line != last) {
			last = line;
			matches =
				!feature || words_meet(feature, last->feature);
		}
		if (matches)
			g_hash_table_insert(listing->partition->nodes, name,
					    line);
	}
}

static void add_node(listing_t *listing, const char *name)
{
	void *kept, *line;

	if (g_hash_table_lookup_extended(listing->cluster->nodes, name, &kept,
					 &line))
		g_hash_table_insert(listing->partition->nodes, kept, line);
	else if (!g_ascii_strcasecmp(name, "ALL"))
		add_featured(listing, NULL);
	else if (strchr(name, '{')) /* such as switch{s1} */
		listing->partition->nodes_known = false;
	else if (!listing->undefined)
		listing->undefined = g_strdup(name);
}

/* Returns false if there is no NodeSet of that name. */
static bool add_node_set(listing_t *listing, const char *name)
{
	slurm_conf_nodeset_t **sets;
	int count = slurm_conf_nodeset_array(&sets);

	for (int i = 0; i < count; i++) {
		g_auto(GStrv) members = NULL;

		if (!g_str_equal(sets[i]->name, name))
			continue;
		if (sets[i]->feature)
			add_featured(listing, sets[i]->feature);
		members = cluster_expand(sets[i]->nodes);
		for (char **member = members; *member; member++)
			add_node(listing, *member);
		return true;
	}
	return false;
}

static void list_nodes(const cluster_t *cluster, partition_t *partition,
		       json_object *findings)
{
	g_auto(GStrv) names = cluster_expand(partition->line->nodes);
	listing_t listing = { cluster, partition, NULL };

	partition->nodes = g_hash_table_new(g_str_hash, g_str_equal);
	/* MaxNodeCount leaves room for nodes that register themselves. */
	partition->nodes_known =
		slurm_conf.max_node_cnt == NO_VAL ||
		slurm_conf.max_node_cnt <= g_hash_table_size(cluster->nodes);
	for (char **name = names; *name; name++)
		if (!add_node_set(&listing, *name))
			add_node(&listing, *name);
	if (listing.undefined)
		findings_add(
			findings,
			partition->nodes_known ? SEVERITY_ERROR
					       : SEVERITY_WARNING,
			"slurm_conf",
			"partition %s names the node %s, which no line defines",
			partition->line->name, listing.undefined);
	g_free(listing.undefined);
}

static void measure_node(void *name G_GNUC_UNUSED, void *line, void *context)
{
	const slurm_conf_node_t *node = line;
	partition_t *partition = context;

	partition->cpus += node->cpus;
	partition->least_cpus = MIN(partition->least_cpus, node->cpus);
	partition->most_cpus = MAX(partition->most_cpus, node->cpus);
	partition->most_threads = MAX(partition->most_threads, node->threads);
	partition->least_memory =
		MIN(partition->least_memory, node->real_memory);
	partition->most_memory = MAX(partition->most_memory, node->real_memory);
}

static gboolean is_among(void *name, void *line G_GNUC_UNUSED, void *nodes)
{
	return g_hash_table_contains(nodes, name);
}

static gboolean is_missing(void *name, void *line, void *nodes)
{
	return !is_among(name, line, nodes);
}

bool partitions_overlap(const partition_t *a, const partition_t *b)
{
	bool a_is_smaller =
		g_hash_table_size(a->nodes) < g_hash_table_size(b->nodes);

	return g_hash_table_find((a_is_smaller ? a : b)->nodes, is_among,
				 (a_is_smaller ? b : a)->nodes);
}

bool partition_contains(const partition_t *partition, const partition_t *other)
{
	return !g_hash_table_find(other->nodes, is_missing, partition->nodes);
}

access_t partition_access(const slurm_conf_partition_t *line)
{
	return (access_t){ line->allow_groups, line->allow_accounts,
			   line->deny_accounts, line->allow_qos,
			   line->deny_qos };
}

bool node_is_cloud(const slurm_conf_node_t *line)
{
	return line->state && strcasestr(line->state, "CLOUD");
}

/* As in Slurm, the last one wins. */
const partition_t *cluster_default(const cluster_t *cluster)
{
	for (int i = cluster->count - 1; i >= 0; i--)
		if (cluster->partitions[i].line->default_flag)
			return &cluster->partitions[i];
	return NULL;
}

/* Who preempts whom by QOS is in the database, so only tiers are known here. */
static void find_danger(const cluster_t *cluster, partition_t *partition)
{
	const slurm_conf_partition_t *line = partition->line;
	fate_t fate = fate_of_mode(cluster_preempt_mode(line), true);
	danger_t *danger = &partition->danger;

	danger->forces_sharing = oversubscribe_is_forced(line->max_share);
	if (fate == FATE_SPARED || !cluster_preempts_by_tier())
		return;
	danger->preemptors.items = g_new(preemptor_t, cluster->count);
	for (int i = 0; i < cluster->count; i++) {
		const partition_t *other = &cluster->partitions[i];

		if (!tier_preempts(other->line->priority_tier,
				   other->line->root_only_flag,
				   line->priority_tier) ||
		    !partitions_overlap(other, partition))
			continue;
		danger->preemptors.items[danger->preemptors.count++] =
			(preemptor_t){ .access = partition_access(other->line),
				       .partition = i };
		danger->fate = fate;
	}
}

cluster_t cluster_read(json_object *findings)
{
	slurm_conf_partition_t **lines;
	cluster_t cluster = { .nodes = read_nodes(),
			      .count = slurm_conf_partition_array(&lines) };

	cluster.partitions = g_new0(partition_t, cluster.count);
	cluster.names = g_new0(const char *, cluster.count);
	for (int i = 0; i < cluster.count; i++) {
		partition_t *partition = &cluster.partitions[i];

		*partition = (partition_t){ .line = lines[i],
					    .least_cpus = UINT16_MAX,
					    .least_memory = UINT64_MAX };
		cluster.names[i] = lines[i]->name;
		list_nodes(&cluster, partition, findings);
		g_hash_table_foreach(partition->nodes, measure_node, partition);
	}
	return cluster;
}

void cluster_find_dangers(cluster_t *cluster)
{
	for (int i = 0; i < cluster->count; i++)
		find_danger(cluster, &cluster->partitions[i]);
}

const slurm_conf_partition_t *cluster_drop_last(cluster_t *cluster)
{
	partition_t *last = &cluster->partitions[--cluster->count];

	g_hash_table_unref(last->nodes);
	g_free(last->danger.preemptors.items);
	return last->line;
}

void cluster_clear(cluster_t *cluster)
{
	while (cluster->count)
		cluster_drop_last(cluster);
	g_hash_table_unref(cluster->nodes);
	g_free(cluster->partitions);
	g_free(cluster->names);
}

static int is_of_type(void *entry, void *type)
{
	return ((job_defaults_t *) entry)->type == *(uint16_t *) type;
}

const job_defaults_t *gpu_default_in(void *defaults, uint16_t type)
{
	return defaults ? list_find_first(defaults, is_of_type, &type) : NULL;
}
