/* A partition's options, with the cluster's defaults folded in. */
#ifndef SPILLWAY_CONF_DESCRIBE_PARTITION_H
#define SPILLWAY_CONF_DESCRIBE_PARTITION_H

#include "contrib/cli/check/conf/cluster.h"

/*
 * places is what describe_nodes() returned. The member "nodes" has the "first"
 * and the "last" place of each run of the partition's nodes, in rising order.
 */
json_object *describe_partition(const partition_t *partition,
				GHashTable *places);

#endif
