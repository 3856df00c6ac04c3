/* What in slurm.conf changes waits, and has no place in a site_t. */
#ifndef SPILLWAY_CONF_UNMODELLED_H
#define SPILLWAY_CONF_UNMODELLED_H

#include "contrib/cli/check/conf/cluster.h"

/* Adds to the array a few words for each such thing that the file has. */
void unmodelled_list(json_object *things, const cluster_t *cluster);

#endif
