/* Which nodes a job's --constraint and type of GPU leave it. */
#ifndef SPILLWAY_SITE_CONSTRAINT_H
#define SPILLWAY_SITE_CONSTRAINT_H

#include "contrib/cli/site/site.h"

/*
 * Whether such a node could be one of the job's. So "[a|b]" and "[a*2&b*1]"
 * admit a node with either feature, and "a*2" admits any, since it speaks of
 * only two of the job's nodes. Text that Slurm would refuse suits no node whose
 * features are known. Case does not matter in a type. Either may be NULL.
 */
bool kind_suits(const node_kind_t *kind, const char *constraint,
		const char *gpu_type);

#endif
