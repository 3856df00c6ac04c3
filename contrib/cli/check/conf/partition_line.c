#include "contrib/cli/check/conf/partition_line.h"

#include <inttypes.h>

#include "src/common/list.h"
#include "src/common/parse_time.h"
#include "src/common/xmalloc.h"

inherited_t partition_line_probe(cluster_t *cluster)
{
	const slurm_conf_partition_t *shared = cluster_drop_last(cluster);
	const slurm_conf_partition_t *tiered = cluster_drop_last(cluster);

	return (inherited_t){
		.bare = cluster_drop_last(cluster),
		.priority_wins = tiered->priority_tier != PROBE_TIER,
		.exclusive_wins = !shared->max_share || shared->exclusive_user,
	};
}

char *partition_line_word(const char *key, const char *value)
{
	const char *quote = !*value || strpbrk(value, " \t") ? "\"" : "";
	GString *word = g_string_new(key);

	g_string_append_printf(word, "=%s", quote);
	for (const char *at = value; *at; at++) {
		if (strchr("#\\", *at))
			g_string_append_c(word, '\\');
		g_string_append_c(word, *at);
	}
	g_string_append(word, quote);
	return g_string_free(word, false);
}

char *partition_line_nodes(GHashTable *nodes)
{
	void *hosts = hostlist_create(NULL);
	char *ranged, *text;
	GHashTableIter at;
	void *name;

	g_hash_table_iter_init(&at, nodes);
	while (g_hash_table_iter_next(&at, &name, NULL))
		hostlist_push_host(hosts, name);
	hostlist_sort(hosts);
	ranged = hostlist_ranged_string_xmalloc(hosts);
	text = g_strdup(ranged);
	xfree(ranged);
	hostlist_destroy(hosts);
	return text;
}

words_t words_new(const inherited_t *inherited)
{
	return (words_t){ inherited, g_string_new(""), g_ptr_array_new() };
}

void words_clear(words_t *words)
{
	g_string_free(words->text, true);
	g_ptr_array_unref(words->stuck);
}

static void add(words_t *words, const char *key, const char *value)
{
	g_autofree char *word = partition_line_word(key, value);

	g_string_append_printf(words->text, " %s", word);
}

static void add_number(words_t *words, const char *key, uint64_t number)
{
	g_string_append_printf(words->text, " %s=%" PRIu64, key, number);
}

static void add_if(words_t *words, bool is_needed, const char *word)
{
	if (is_needed)
		g_string_append_printf(words->text, " %s", word);
}

static void get_stuck(words_t *words, const char *key)
{
	g_ptr_array_add(words->stuck, (void *) key);
}

/* none is the value that undoes a DEFAULT line's, or NULL if Slurm has none. */
static void add_text(words_t *words, const char *key, const char *wanted,
		     const char *inherited, const char *none)
{
	if (wanted)
		add(words, key, wanted);
	else if (inherited && none)
		add(words, key, none);
	else if (inherited)
		get_stuck(words, key);
}

/* Slurm takes no amount for each CPU beside one for each node. */
static void add_memory(words_t *words, const char *per_cpu,
		       const char *per_node, uint64_t wanted,
		       uint64_t inherited)
{
	const char *key = inherited & MEM_PER_CPU ? per_cpu : per_node;

	if (!wanted && inherited)
		add_number(words, key, 0);
	else if (wanted && inherited && ((wanted ^ inherited) & MEM_PER_CPU))
		get_stuck(words, key);
	else if (wanted)
		add_number(words, wanted & MEM_PER_CPU ? per_cpu : per_node,
			   wanted & ~MEM_PER_CPU);
}

static void add_gpu_default(words_t *words, const char *key, uint16_t type,
			    const slurm_conf_partition_t *home)
{
	const job_defaults_t *own =
		gpu_default_in(home->job_defaults_list, type);

	if (!own &&
	    !gpu_default_in(words->inherited->bare->job_defaults_list, type))
		return;
	own = own ?: gpu_default_in(slurm_conf.job_defaults_list, type);
	add_number(words, key, own ? own->value : 0);
}

static void add_sharing(words_t *words, const slurm_conf_partition_t *home)
{
	uint16_t jobs = home->max_share & ~SHARED_FORCE;
	bool is_forced = home->max_share & SHARED_FORCE;

	if (is_forced || jobs > 1)
		g_string_append_printf(words->text, " OverSubscribe=%s:%u",
				       is_forced ? "FORCE" : "YES", jobs);
	else if (!jobs || words->inherited->bare->max_share != 1)
		add(words, "OverSubscribe", jobs ? "NO" : "EXCLUSIVE");
	if (words->inherited->exclusive_wins)
		add(words, "Exclusive",
		    home->exclusive_user ? "USER" : (jobs ? "NO" : "NODE"));
	else
		add_if(words, home->exclusive_user, "ExclusiveUser=YES");
}

static void add_overtime(words_t *words, const slurm_conf_partition_t *home)
{
	uint32_t minutes = overtime_minutes(home->over_time_limit,
					    slurm_conf.over_time_limit);

	if (home->over_time_limit == NO_VAL16 &&
	    words->inherited->bare->over_time_limit == NO_VAL16)
		return;
	if (minutes == INFINITE)
		add(words, "OverTimeLimit", "UNLIMITED");
	else
		add_number(words, "OverTimeLimit", minutes);
}

/* A guest has passed home's limits on its size, and keeps them. */
static void undo_limits(words_t *words)
{
	const slurm_conf_partition_t *bare = words->inherited->bare;

	add_if(words, bare->default_flag, "Default=NO");
	add_if(words, bare->hidden_flag, "Hidden=NO");
	add_if(words, bare->root_only_flag, "RootOnly=NO");
	add_if(words, bare->req_resv_flag, "ReqResv=NO");
	add_if(words, bare->min_nodes > 1, "MinNodes=0");
	add_if(words, bare->max_nodes != INFINITE, "MaxNodes=UNLIMITED");
	add_if(words, bare->max_cpus_per_node != INFINITE,
	       "MaxCPUsPerNode=UNLIMITED");
}

void words_add_terms(words_t *words, const slurm_conf_partition_t *home)
{
	const slurm_conf_partition_t *bare = words->inherited->bare;
	uint64_t memory = home->def_mem_per_cpu;

	if (!memory && bare->def_mem_per_cpu)
		memory = slurm_conf.def_mem_per_cpu;
	add_text(words, "TRESBillingWeights", home->billing_weights_str,
		 bare->billing_weights_str, "CPU=1");
	add_text(words, "QOS", home->qos_char, bare->qos_char, NULL);
	add_text(words, "AllocNodes", home->allow_alloc_nodes,
		 bare->allow_alloc_nodes, NULL);
	add_sharing(words, home);
	add_memory(words, "DefMemPerCPU", "DefMemPerNode", memory,
		   bare->def_mem_per_cpu);
	add_memory(words, "MaxMemPerCPU", "MaxMemPerNode",
		   home->max_mem_per_cpu, bare->max_mem_per_cpu);
	add_gpu_default(words, "DefCpuPerGPU", JOB_DEF_CPU_PER_GPU, home);
	add_gpu_default(words, "DefMemPerGPU", JOB_DEF_MEM_PER_GPU, home);
	add_overtime(words, home);
	if (home->grace_time || bare->grace_time)
		add_number(words, "GraceTime", home->grace_time);
	if (home->lln_flag != bare->lln_flag)
		add(words, "LLN", home->lln_flag ? "YES" : "NO");
	undo_limits(words);
}

void words_add_access(words_t *words, list_kind_t kind, const char *allowed,
		      const char *denied)
{
	const slurm_conf_partition_t *bare = words->inherited->bare;
	g_autofree char *allow = g_strconcat("Allow", audience_key(kind), NULL);
	g_autofree char *deny = g_strconcat("Deny", audience_key(kind), NULL);
	const char *bare_denied[] = { NULL, bare->deny_accounts,
				      bare->deny_qos };

	/* Slurm complains of both lists together, even if one is empty. */
	if (allowed && bare_denied[kind]) {
		get_stuck(words, g_intern_string(deny));
		allowed = NULL;
	}
	add_text(words, allow, allowed, audience_allowed(bare, kind), "ALL");
	add_text(words, deny, denied, bare_denied[kind], "");
}

void words_add_max_time(words_t *words, uint32_t minutes)
{
	char text[32];

	if (minutes == INFINITE && words->inherited->bare->max_time == INFINITE)
		return;
	mins2time_str(minutes, text, sizeof(text));
	add(words, "MaxTime", text);
}

void words_add_standing(words_t *words, uint16_t tier, bool is_requeued)
{
	add(words, "State", "DRAIN");
	add_number(words,
		   words->inherited->priority_wins ? "Priority"
						   : "PriorityTier",
		   tier);
	if (cluster_preempts_by_tier())
		add(words, "PreemptMode", is_requeued ? "REQUEUE" : "OFF");
}
