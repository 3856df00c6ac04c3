#include "contrib/cli/check/conf/unmodelled.h"

#include "contrib/cli/table.h"

/* What any of the partitions has */
typedef struct {
	bool shares, caps_cpus, keeps_users_apart, gives_sockets;
	bool suspends_nodes, gives_grace, has_unknown_nodes;
} survey_t;

static bool is_set(const char *value)
{
	return value && *value;
}

static bool is_finite(uint32_t seconds)
{
	return seconds != NO_VAL && seconds != INFINITE;
}

static survey_t survey_partitions(const cluster_t *cluster)
{
	survey_t any = { 0 };

	for (int i = 0; i < cluster->count; i++) {
		const slurm_conf_partition_t *line =
			cluster->partitions[i].line;

		any.shares |= (line->max_share & ~SHARED_FORCE) > 1;
		any.caps_cpus |= line->max_cpus_per_node != INFINITE;
		any.keeps_users_apart |= line->exclusive_user != 0;
		any.gives_sockets |= (line->cr_type & CR_SOCKET) != 0;
		any.suspends_nodes |= is_finite(line->suspend_time);
		any.gives_grace |= line->grace_time > 0;
		any.has_unknown_nodes |= !cluster->partitions[i].nodes_known;
	}
	return any;
}

/* From Slurm 25.05 on, topology.yaml takes the place of TopologyPlugin. */
static bool has_topology(void)
{
	const char *plugin = slurm_conf.topology_plugin;
	g_autofree char *folder = g_path_get_dirname(slurm_conf.slurm_conf);
	g_autofree char *yaml = g_build_filename(folder, "topology.yaml", NULL);

	return g_file_test(yaml, G_FILE_TEST_EXISTS) ||
	       (is_set(plugin) &&
		!words_meet(plugin, "topology/none,topology/default,"
				    "topology/flat"));
}

static void add_if(json_object *things, bool is_there, const char *words)
{
	if (is_there)
		json_object_array_add(things, table_json_text(words));
}

static void add_params(json_object *things)
{
	static const char *const params[] = {
		"assoc_limit_stop",    "bf_max_job_start",
		"bf_min_age_reserve",  "bf_min_prio_reserve",
		"bf_one_resv_per_job", "pack_serial_at_end",
	};
	const char *given = slurm_conf.sched_params;

	for (size_t i = 0; given && i < G_N_ELEMENTS(params); i++)
		add_if(things, strcasestr(given, params[i]), params[i]);
}

void unmodelled_list(json_object *things, const cluster_t *cluster)
{
	survey_t any = survey_partitions(cluster);
	uint32_t exempt = slurm_conf.preempt_exempt_time;

	add_if(things, has_topology(), "topology");
	add_if(things, any.shares, "oversubscription");
	add_if(things, slurm_conf.preempt_mode & PREEMPT_MODE_GANG,
	       "gang scheduling");
	add_if(things, is_set(slurm_conf.licenses), "licenses");
	add_if(things, any.caps_cpus, "MaxCPUsPerNode");
	add_if(things, any.keeps_users_apart, "ExclusiveUser");
	add_if(things,
	       any.gives_sockets || (slurm_conf.select_type_param & CR_SOCKET),
	       "CR_Socket");
	add_if(things, any.gives_grace, "GraceTime");
	add_if(things, exempt && is_finite(exempt), "PreemptExemptTime");
	add_if(things, any.suspends_nodes || is_finite(slurm_conf.suspend_time),
	       "power saving");
	add_if(things, any.has_unknown_nodes,
	       "nodes that only the controller can list");
	add_if(things, is_set(slurm_conf.job_submit_plugins),
	       "job_submit plugins");
	add_params(things);
}
