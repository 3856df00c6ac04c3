#include "contrib/cli/trace/fields.h"

#include <glib.h>

/* Slurm's own name comes first, since errors use it. */
static const char *const column_names[FIELD_COUNT][10] = {
	[FIELD_ID] = { "JobID", "id_job", "job_number", "job", "id" },
	[FIELD_RAW_ID] = { "JobIDRaw" },
	[FIELD_ARRAY] = { "ArrayJobID", "id_array_job" },
	[FIELD_TASK] = { "ArrayTaskID", "id_array_task" },
	[FIELD_CLUSTER] = { "Cluster" },
	[FIELD_PARTITION] = { "Partition", "partition_name", "queue" },
	[FIELD_USER] = { "User", "user_name", "UID", "user_id", "id_user" },
	[FIELD_NAME] = { "JobName", "name" },
	[FIELD_COMMENT] = { "AdminComment" },
	[FIELD_STATE] = { "State", "job_state", "status" },
	[FIELD_NODES] = { "NodeList" },
	[FIELD_TRES] = { "AllocTRES", "tres_alloc", "tres_alloc_str" },
	[FIELD_REQUESTED_TRES] = { "ReqTRES", "tres_req", "tres_req_str" },
	[FIELD_CPUS] = { "NCPUS", "AllocCPUS", "cpus_alloc", "ProcCnt", "cpus",
			 "num_cpus", "cores", "processors", "procs" },
	[FIELD_REQUESTED_CPUS] = { "ReqCPUS", "cpus_req", "processors_req" },
	[FIELD_SUBMIT] = { "Submit", "submit_time", "time_submit",
			   "submission_time", "submitted" },
	[FIELD_ELIGIBLE] = { "Eligible", "eligible_time", "time_eligible" },
	[FIELD_START] = { "Start", "start_time", "time_start", "started" },
	[FIELD_END] = { "End", "end_time", "time_end", "ended" },
	[FIELD_WAIT] = { "Wait", "wait_time" },
	[FIELD_ELAPSED] = { "Elapsed", "ElapsedRaw", "run_time", "run",
			    "duration" },
	[FIELD_LIMIT] = { "Timelimit", "TimelimitRaw" },
	[FIELD_LIMIT_SECONDS] = { "wallclock_req", "requested_time", "limit" },
	[FIELD_GROUP] = { "Group", "group_name", "GID", "group_id",
			  "id_group" },
	[FIELD_ACCOUNT] = { "Account", "account_name" },
	[FIELD_QOS] = { "QOS", "qos_name" },
	[FIELD_CONSTRAINTS] = { "Constraints", "Constraint", "Features" },
	[FIELD_NODE_COUNT] = { "NNodes", "AllocNodes", "nodes_alloc", "NodeCnt",
			       "num_nodes", "node_count", "nodes" },
	[FIELD_REQUESTED_NODES] = { "ReqNodes", "nodes_req" },
	[FIELD_MEMORY] = { "MemMB", "memory_mb", "mem", "memory" },
	[FIELD_REQUESTED_MEMORY] = { "ReqMem" },
	[FIELD_DATABASE_MEMORY] = { "mem_req" },
	[FIELD_MEMORY_PER_CPU] = { "mem_per_cpu", "memory_per_cpu" },
	[FIELD_MEMORY_PER_NODE] = { "mem_per_node", "memory_per_node" },
	[FIELD_GPUS] = { "GPUs", "AllocGPUs", "gpus_alloc", "NGPUs", "num_gpus",
			 "gpu_num", "gpu_count" },
	[FIELD_REQUESTED_GPUS] = { "ReqGPUs", "gpus_req" },
	[FIELD_GPU_TYPE] = { "gpu_type" },
	[FIELD_GRES] = { "AllocGRES", "gres_alloc" },
	[FIELD_REQUESTED_GRES] = { "ReqGRES", "gres_req", "Gres",
				   "tres_per_node" },
};

bool record_same_name(const char *a, const char *b)
{
	for (;; a++, b++) {
		while (*a && !g_ascii_isalnum(*a))
			a++;
		while (*b && !g_ascii_isalnum(*b))
			b++;
		if (!*a || g_ascii_tolower(*a) != g_ascii_tolower(*b))
			return !*a && !*b;
	}
}

bool record_find_field(const char *column, field_t *field, int *rank)
{
	for (*field = 0; *field < FIELD_COUNT; ++*field)
		for (*rank = 0; column_names[*field][*rank]; ++*rank)
			if (record_same_name(column,
					     column_names[*field][*rank]))
				return true;
	return false;
}

const char *record_field_name(field_t field)
{
	return column_names[field][0];
}

char *record_missing_columns(const record_t *record)
{
	const char *const *has = record->text;
	const char *missing[5] = { NULL };
	g_autofree char *list = NULL;
	size_t count = 0;

	if (!has[FIELD_PARTITION])
		missing[count++] = "Partition";
	if (!has[FIELD_SUBMIT] && !has[FIELD_ELIGIBLE])
		missing[count++] = "Submit (or Eligible)";
	if (!has[FIELD_ELAPSED] && !(has[FIELD_START] && has[FIELD_END]))
		missing[count++] = "Elapsed (or Start and End)";
	if (!has[FIELD_CPUS] && !has[FIELD_TRES] &&
	    !has[FIELD_REQUESTED_CPUS] && !has[FIELD_REQUESTED_TRES])
		missing[count++] = "NCPUS (or AllocTRES, ReqCPUS or ReqTRES)";
	if (!count)
		return NULL;
	list = g_strjoinv(", ", (char **) missing);
	return g_strdup_printf("missing column%s: %s", count > 1 ? "s" : "",
			       list);
}
