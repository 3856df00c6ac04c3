/* The nodes that slurmctld would hand out, and what it would see in each. */
#ifndef SPILLWAY_CONF_DESCRIBE_NODES_H
#define SPILLWAY_CONF_DESCRIBE_NODES_H

#include "contrib/cli/check/conf/cluster.h"

/*
 * Adds "kinds", each different; "nodes", with each one's kind in Slurm's order;
 * and the count of "nodes_left_out". Returns a table from the names of the
 * others, which the cluster owns, to their places in "nodes", each an int.
 */
GHashTable *describe_nodes(json_object *report, const cluster_t *cluster,
			   bool is_fragment);

#endif
