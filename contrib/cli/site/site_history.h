/* What a job history shows of its site, for a replay without slurm.conf. */
#ifndef SPILLWAY_SITE_HISTORY_H
#define SPILLWAY_SITE_HISTORY_H

#include "contrib/cli/replay/sizes.h"
#include "contrib/cli/site/site.h"

/*
 * Has the partitions of sizes, in their order. Those whose CPUs sizes does not
 * know get the most that the history shows in use. Each job fits its home,
 * unless sizes gives that too few CPUs.
 */
site_t *site_infer(const trace_t *trace, const sizes_t *sizes);

#endif
