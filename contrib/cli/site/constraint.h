/* Which nodes a job's --constraint and type of GPU leave it. */
#ifndef SPILLWAY_SITE_CONSTRAINT_H
#define SPILLWAY_SITE_CONSTRAINT_H

#include "contrib/cli/site/site.h"

/* Either may be NULL. */
bool kind_suits(const node_kind_t *kind, const char *constraint,
		const char *gpu_type);

#endif
