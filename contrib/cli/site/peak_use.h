/* The most that a history ever had in use at once. */
#ifndef SPILLWAY_SITE_PEAK_USE_H
#define SPILLWAY_SITE_PEAK_USE_H

#include "contrib/cli/site/node_use.h"
#include "contrib/cli/site/pools.h"

/*
 * Gives each pool the most CPUs and GPUs that were in use on its nodes, and the
 * memory and types of GPU that jobs had there. pool_of has each node's pool.
 *
 * Sets peaks to the CPUs that each partition's own jobs used, or to its widest
 * job if that is more. Those of a partition that has a size in given, and that
 * shares no pool, are not measured.
 */
void peak_use_measure(const trace_t *trace, const node_use_t *use,
		      const GPtrArray *pool_of, const uint32_t *given,
		      pools_t *pools, double *peaks);

#endif
