/* The site that a slurm.conf describes. */
#ifndef SPILLWAY_SITE_CONF_H
#define SPILLWAY_SITE_CONF_H

#include "contrib/cli/site/site.h"

/*
 * Reads the file, or with NULL the machine's own slurm.conf. The partitions
 * named in first come first and in that order, with no nodes if the file lacks
 * them. What Slurm's parser warns of is added to warnings.
 */
site_t *site_read_conf(const char *file, const GPtrArray *first,
		       GPtrArray *warnings, GError **error);

#endif
