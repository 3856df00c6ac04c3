/* Corrects the sizes that peak use gave to pools. */
#ifndef SPILLWAY_SITE_POOL_SIZES_H
#define SPILLWAY_SITE_POOL_SIZES_H

#include "contrib/cli/site/pools.h"

/*
 * Scales the pools so that each partition has its size in given, or if that is
 * 0, at least its peak. What is shared stays shared, so a partition is larger
 * if those within it are. step divides all given sizes, and so it does those of
 * their pools. A pool may be left with no CPUs.
 */
void pool_sizes_scale(pools_t *pools, const uint32_t *given,
		      const double *peaks, uint32_t step);

/* Gives each home the memory and GPUs that its jobs need and it still lacks. */
void pool_sizes_fit_jobs(pools_t *pools, const trace_t *trace);

#endif
