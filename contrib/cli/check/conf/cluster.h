/* The nodes and partitions of the slurm.conf that Slurm's parser has read. */
#ifndef SPILLWAY_CONF_CLUSTER_H
#define SPILLWAY_CONF_CLUSTER_H

#include <glib.h>
#include <json.h>

#include "config.h"
#include "model/partition_rules.h"
#include "model/preemption.h"
#include "src/common/read_config.h"

/* Slurm 25.11 renamed these. */
#ifndef CR_MEMORY
#define CR_MEMORY SELECT_MEMORY
#define CR_SOCKET SELECT_SOCKET
#define CR_LLN SELECT_LLN
#endif

#define IS_SLURM_23_02                                                         \
	(SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER) == 23 &&                    \
	 SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER) == 2)

typedef struct {
	const slurm_conf_partition_t *line;
	GHashTable *nodes; /* name to its slurm_conf_node_t */
	bool nodes_known;  /* false if only the controller can list them all */
	double cpus;
	uint16_t least_cpus, most_cpus, most_threads; /* of a node */
	uint64_t least_memory, most_memory;
	danger_t danger; /* for a job that can be requeued */
} partition_t;

typedef struct {
	GHashTable *nodes;
	partition_t *partitions;
	const char **names;
	int count;
} cluster_t;

/* Adds a finding for each partition with a node that no line defines. */
cluster_t cluster_read(json_object *findings);
void cluster_clear(cluster_t *cluster);

/* Forgets the last partition, and returns its line. */
const slurm_conf_partition_t *cluster_drop_last(cluster_t *cluster);

/* Sets each partition's danger, which cluster_read() leaves empty. */
void cluster_find_dangers(cluster_t *cluster);

bool cluster_schedules_memory(void);
bool cluster_gives_whole_nodes(void);
bool cluster_preempts_by_tier(void);
bool cluster_preempts_by_qos(void);
bool cluster_uses_spillway(void);

/* A partition's own PreemptMode counts only in preemption by tier. */
uint16_t cluster_preempt_mode(const slurm_conf_partition_t *line);

/* NULL if no partition has Default=YES. */
const partition_t *cluster_default(const cluster_t *cluster);

bool partitions_overlap(const partition_t *a, const partition_t *b);
bool partition_contains(const partition_t *partition, const partition_t *other);
access_t partition_access(const slurm_conf_partition_t *line);
bool node_is_cloud(const slurm_conf_node_t *line);

/* A JOB_DEF_CPU_PER_GPU or JOB_DEF_MEM_PER_GPU in a list or NULL; or NULL. */
const job_defaults_t *gpu_default_in(void *defaults, uint16_t type);

/* A drained partition does, though nobody can submit to it. */
static inline bool partition_runs_jobs(const slurm_conf_partition_t *line)
{
	return line->state_up & PARTITION_SCHED;
}

/* The items of a value of SchedulerParameters, which may be NULL. */
GStrv cluster_split_params(const char *params);

/* The names in a list such as "n[1-4],m1", which may be NULL. */
GStrv cluster_expand(const char *expression);

#endif
