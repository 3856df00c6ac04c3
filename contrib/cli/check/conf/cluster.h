/* The nodes and partitions of the slurm.conf that Slurm's parser has read. */
#ifndef SPILLWAY_CONF_CLUSTER_H
#define SPILLWAY_CONF_CLUSTER_H

#include <glib.h>
#include <json.h>

#include "config.h"
#include "model/partition_rules.h"
#include "model/preemption.h"
#include "src/common/read_config.h"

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

bool cluster_schedules_memory(void);

#endif
