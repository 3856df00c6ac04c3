#include "contrib/cli/check/conf/describe_nodes.h"

#include "contrib/cli/check/conf/answer.h"
#include "src/common/bitstring.h"
#include "src/common/node_conf.h"
#include "src/common/slurm_protocol_defs.h"
#include "src/common/strnatcmp.h"

enum {
	LEFT_OUT = -1 /* in place of a kind */
};

/*
 * Slurm never has two jobs on one core, even under CR_CPU. Single threads are
 * handed out only where the line has no ThreadsPerCore.
 */
static int cpus_of_core(const slurm_conf_node_t *line)
{
	return line->cpus > line->tot_sockets * line->cores ? line->threads : 1;
}

/* A core is kept from jobs if any of its threads is in CpuSpecList. */
static int count_spared_cores(const slurm_conf_node_t *line)
{
	int threads = cpus_of_core(line), count = 0, last = -1;
	bitstr_t *listed;

	if (!line->cpu_spec_list)
		return line->core_spec_cnt;
	listed = bit_alloc(line->cpus);
	bit_unfmt(listed, line->cpu_spec_list);
	for (int cpu = 0; cpu < line->cpus; cpu++) {
		if (bit_test(listed, cpu) && cpu / threads != last) {
			last = cpu / threads;
			count++;
		}
	}
	FREE_NULL_BITMAP(listed);
	return count;
}

static int usable_cpus(const slurm_conf_node_t *line)
{
	return line->cpus - count_spared_cores(line) * cpus_of_core(line);
}

static double usable_memory(const slurm_conf_node_t *line, bool is_fragment)
{
	/* Slurm's default of 1 MB would fit no job. */
	bool is_unknown = is_fragment && line->real_memory <= 1;

	if (is_unknown || !cluster_schedules_memory())
		return 0;
	return line->real_memory - MIN(line->real_memory, line->mem_spec_limit);
}

/* Reads gpu[:TYPE][:no_consume][:COUNT], and adds a new type to types. */
static double count_gpus(const char *item, GString *types)
{
	g_autofree char *lower = g_ascii_strdown(item, strcspn(item, "("));
	g_auto(GStrv) fields = g_strsplit(lower, ":", 0);
	guint length = g_strv_length(fields);
	double count = 1;

	if (!length || !g_str_equal(fields[0], "gpu") ||
	    g_strv_contains((const char *const *) fields, "no_consume"))
		return 0;
	if (g_ascii_isdigit(*fields[length - 1])) {
		char *suffix;
		uint64_t factor;

		count = g_ascii_strtoull(fields[--length], &suffix, 10);
		factor = suffix_mult(suffix);
		if (factor == NO_VAL64) {
			fprintf(stderr, "Gres=%s has no count\n", item);
			return 0;
		}
		count *= factor;
	}
	if (count > 0 && length > 1 && !words_within(fields[1], types->str))
		g_string_append_printf(types, "%s%s", types->len ? "," : "",
				       fields[1]);
	return count;
}

static void add_gpus(json_object *kind, const char *gres)
{
	g_auto(GStrv) items = g_strsplit(gres ? gres : "", ",", 0);
	g_autoptr(GString) types = g_string_new("");
	double count = 0;

	for (char **item = items; *item; item++)
		count += count_gpus(*item, types);
	answer_number(kind, "gpus", count);
	answer_text(kind, "gpu_types", types->str);
}

static json_object *describe_kind(const slurm_conf_node_t *line,
				  bool is_fragment)
{
	json_object *kind = json_object_new_object();

	answer_number(kind, "cpus", usable_cpus(line));
	answer_number(kind, "threads", cpus_of_core(line));
	answer_number(kind, "memory", usable_memory(line, is_fragment));
	answer_number(kind, "weight", line->weight);
	answer_text(kind, "features", line->feature);
	add_gpus(kind, line->gres);
	return kind;
}

/* Slurm complains of a state that it does not know. */
static bool takes_jobs(const char *state, char *names)
{
	uint32_t value = state_str2int(state, names);
	uint32_t base = value & NODE_STATE_BASE;

	return value != NO_VAL && base != NODE_STATE_DOWN &&
	       base != NODE_STATE_FUTURE &&
	       !(value & (NODE_STATE_DRAIN | NODE_STATE_FAIL));
}

/* The names in DownNodes lines */
static GHashTable *read_down_nodes(void)
{
	GHashTable *down =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	slurm_conf_downnodes_t **lines;
	int count = slurm_conf_downnodes_array(&lines);

	for (int i = 0; i < count; i++) {
		g_auto(GStrv) names = NULL;

		if (lines[i]->state &&
		    takes_jobs(lines[i]->state, lines[i]->nodenames))
			continue;
		names = cluster_expand(lines[i]->nodenames);
		for (char **name = names; *name; name++)
			g_hash_table_add(down, g_strdup(*name));
	}
	return down;
}

typedef struct {
	json_object *kinds;
	GHashTable *by_text; /* a kind's JSON to its index */
	GHashTable *by_line; /* likewise, or LEFT_OUT */
	bool is_fragment;
} catalogue_t;

static int remember(GHashTable *table, void *key, int number)
{
	g_hash_table_insert(table, key, g_memdup2(&number, sizeof(number)));
	return number;
}

static int enter(catalogue_t *catalogue, const slurm_conf_node_t *line)
{
	g_autoptr(json_object) kind =
		describe_kind(line, catalogue->is_fragment);
	const char *text = json_object_to_json_string(kind);
	const int *known = g_hash_table_lookup(catalogue->by_text, text);

	if (known)
		return *known;
	json_object_array_add(catalogue->kinds, json_object_get(kind));
	return remember(catalogue->by_text, g_strdup(text),
			g_hash_table_size(catalogue->by_text));
}

static int kind_of(catalogue_t *catalogue, slurm_conf_node_t *line)
{
	const int *known = g_hash_table_lookup(catalogue->by_line, line);
	bool is_usable;

	if (known)
		return *known;
	is_usable =
		(!line->state || takes_jobs(line->state, line->nodenames)) &&
		usable_cpus(line) > 0;
	return remember(catalogue->by_line, line,
			is_usable ? enter(catalogue, line) : LEFT_OUT);
}

static int by_natural_name(const void *a, const void *b)
{
	return strnatcmp(*(const char *const *) a, *(const char *const *) b);
}

GHashTable *describe_nodes(json_object *report, const cluster_t *cluster,
			   bool is_fragment)
{
	g_autoptr(GHashTable) down = read_down_nodes();
	g_autoptr(GHashTable) by_line =
		g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autoptr(GHashTable) by_text =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	catalogue_t catalogue = { answer_array(report, "kinds"), by_text,
				  by_line, is_fragment };
	json_object *nodes = answer_array(report, "nodes");
	json_object *node_names = answer_array(report, "node_names");
	GHashTable *places =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	guint count, kept = 0;
	g_autofree void **names =
		g_hash_table_get_keys_as_array(cluster->nodes, &count);

	qsort(names, count, sizeof(*names), by_natural_name);
	for (void **name = names; *name; name++) {
		void *line = g_hash_table_lookup(cluster->nodes, *name);
		int kind = g_hash_table_contains(down, *name)
				   ? LEFT_OUT
				   : kind_of(&catalogue, line);

		if (kind == LEFT_OUT)
			continue;
		remember(places, *name, kept++);
		json_object_array_add(nodes, json_object_new_int(kind));
		json_object_array_add(node_names, table_json_text(*name));
	}
	answer_number(report, "nodes_left_out", count - kept);
	return places;
}
