#include "contrib/cli/check/conf/describe_partition.h"

#include <math.h>

#include "contrib/cli/check/conf/answer.h"

static void add_nodes(json_object *runs, const partition_t *partition,
		      GHashTable *places)
{
	guint count = g_hash_table_size(places);
	bool *is_member = g_new0(bool, count + 1);
	json_object *run = NULL;
	GHashTableIter at;
	void *name;

	g_hash_table_iter_init(&at, partition->nodes);
	while (g_hash_table_iter_next(&at, &name, NULL)) {
		const int *place = g_hash_table_lookup(places, name);

		if (place)
			is_member[*place] = true;
	}
	for (guint i = 0; i < count; i++) {
		if (is_member[i] && !run) {
			run = json_object_new_object();
			answer_number(run, "first", i);
		}
		if (run && !is_member[i + 1]) {
			answer_number(run, "last", i);
			json_object_array_add(runs, g_steal_pointer(&run));
		}
	}
	g_free(is_member);
}

/* Slurm ignores a list of the denied beside one of the allowed. */
static void add_access(json_object *answer, const slurm_conf_partition_t *line)
{
	/* The database has it in lower case, and Slurm finds it in any. */
	g_autofree char *qos = g_ascii_strdown(line->qos_char ?: "", -1);

	answer_text(answer, "allow_groups", line->allow_groups);
	answer_text(answer, "allow_accounts", line->allow_accounts);
	answer_text(answer, "deny_accounts",
		    line->allow_accounts ? NULL : line->deny_accounts);
	answer_text(answer, "allow_qos", line->allow_qos);
	answer_text(answer, "deny_qos",
		    line->allow_qos ? NULL : line->deny_qos);
	answer_flag(answer, "is_closed",
		    line->state_up != PARTITION_UP || line->root_only_flag ||
			    line->req_resv_flag);
	answer_flag(answer, "is_down", line->state_up != PARTITION_UP);
	answer_flag(answer, "is_drained",
		    line->state_up == PARTITION_DRAIN &&
			    !line->root_only_flag && !line->req_resv_flag);
	answer_flag(answer, "is_hidden", line->hidden_flag);
	answer_text(answer, "qos", qos);
}

static double limit_of(uint32_t value)
{
	return value == INFINITE ? INFINITY : (double) value;
}

static void add_limits(json_object *answer, const slurm_conf_partition_t *line)
{
	/* Slurm drops a DefaultTime that is above MaxTime. */
	uint32_t usual =
		MIN(default_minutes(line->default_time, line->max_time),
		    line->max_time);
	uint32_t overtime = overtime_minutes(line->over_time_limit,
					     slurm_conf.over_time_limit);

	answer_number(answer, "max_time", 60 * limit_of(line->max_time));
	answer_number(answer, "default_time", 60 * limit_of(usual));
	answer_number(answer, "overtime", 60 * limit_of(overtime));
	answer_number(answer, "min_nodes", line->min_nodes);
	answer_number(answer, "max_nodes", limit_of(line->max_nodes));
}

/* A partition's amount replaces the cluster's, whichever kind each is. */
static void add_memory(json_object *answer, const char *per_cpu,
		       const char *per_node, uint64_t own, uint64_t of_cluster)
{
	uint64_t value = own ? own : of_cluster;
	uint64_t amount = value & ~MEM_PER_CPU;

	if (amount && value != INFINITE64)
		answer_number(answer, value & MEM_PER_CPU ? per_cpu : per_node,
			      amount);
}

static uint64_t find_default(void *defaults, uint16_t type)
{
	const job_defaults_t *entry = gpu_default_in(defaults, type);

	return entry && entry->value != INFINITE64 ? entry->value : 0;
}

static double gpu_default(const slurm_conf_partition_t *line, uint16_t type)
{
	return find_default(line->job_defaults_list, type)
		       ?: find_default(slurm_conf.job_defaults_list, type);
}

static void add_amounts(json_object *answer, const slurm_conf_partition_t *line)
{
	add_memory(answer, "memory_per_cpu", "memory_per_node",
		   line->def_mem_per_cpu, slurm_conf.def_mem_per_cpu);
	add_memory(answer, "max_memory_per_cpu", "max_memory_per_node",
		   line->max_mem_per_cpu, slurm_conf.max_mem_per_cpu);
	answer_number(answer, "memory_per_gpu",
		      gpu_default(line, JOB_DEF_MEM_PER_GPU));
	answer_number(answer, "cpus_per_gpu",
		      gpu_default(line, JOB_DEF_CPU_PER_GPU));
}

static void add_placement(json_object *answer,
			  const slurm_conf_partition_t *line)
{
	/* Exclusive=NODE and TOPO also give a max_share of 0. */
	answer_flag(answer, "whole_nodes",
		    !line->max_share || cluster_gives_whole_nodes());
	answer_flag(answer, "is_least_loaded_first",
		    line->lln_flag || (slurm_conf.select_type_param & CR_LLN));
	answer_flag(answer, "forces_sharing",
		    oversubscribe_is_forced(line->max_share));
	answer_number(answer, "tier", line->priority_tier);
	answer_number(answer, "job_factor", line->priority_job_factor);
	answer_number(answer, "preempt_mode",
		      cluster_preempt_mode(line) &
			      (CONF_PREEMPT_SUSPEND | CONF_PREEMPT_REQUEUE |
			       CONF_PREEMPT_CANCEL));
}

json_object *describe_partition(const partition_t *partition,
				GHashTable *places)
{
	const slurm_conf_partition_t *line = partition->line;
	json_object *answer = json_object_new_object();

	answer_text(answer, "name", line->name);
	answer_text(answer, "billing", line->billing_weights_str);
	add_nodes(answer_array(answer, "nodes"), partition, places);
	add_access(answer, line);
	add_limits(answer, line);
	add_amounts(answer, line);
	add_placement(answer, line);
	return answer;
}
