/* The site that a slurm.conf describes. */
#ifndef SPILLWAY_SITE_CONF_H
#define SPILLWAY_SITE_CONF_H

#include "contrib/cli/site/site.h"

/*
 * Reads the file, or with NULL the machine's own slurm.conf. The partitions
 * named in first come first and in that order, with no nodes if the file lacks
 * them. What Slurm's parser warns of is added to warnings, to be freed with
 * g_free(). Either array may be NULL.
 *
 * Returns NULL and sets error if it fails. But with no file given, error is not
 * set if the machine has no slurm.conf, or no parser of Slurm's to read one.
 */
site_t *site_read_conf(const char *file, const GPtrArray *first,
		       GPtrArray *warnings, GError **error);

#endif
