/* Compares two partitions' TRESBillingWeights. */
#ifndef SPILLWAY_CONF_BILLING_H
#define SPILLWAY_CONF_BILLING_H

#include "contrib/cli/check/conf/cluster.h"

/*
 * Returns a resource that the receiver bills higher than home, or NULL; free it
 * with g_free(). Sets always if every job would pay more.
 */
char *billing_dearer(const slurm_conf_partition_t *home,
		     const slurm_conf_partition_t *receiver, bool *always);

/*
 * The rate of a typical small job: a CPU, 4 GB and, unless gpu_type is NULL, a
 * GPU of that type.
 */
double billing_price(const slurm_conf_partition_t *line, const char *gpu_type);

#endif
