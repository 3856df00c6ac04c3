/*
 * Lets Slurm's parser read a file that slurmctld would refuse: one with only
 * the lines that describe a cluster, or one with a byte order mark.
 */
#ifndef SPILLWAY_CONF_FRAGMENT_H
#define SPILLWAY_CONF_FRAGMENT_H

#include "contrib/cli/check/conf/cluster.h"
#include "src/common/parse_config.h"

typedef struct {
	bool is_fragment; /* it names no cluster, or no controller */
	bool lacks_name;
	const char *assumed[4]; /* lines that change waits, up to a NULL */
} fragment_t;

/*
 * Has the next parse of the file see the lines that it lacks, and then
 * more. Nothing is written to disk. Returns false after it has said why not.
 */
bool fragment_complete(const char *file, const char *more,
		       fragment_t *fragment);

/* Reads only these keys, from the file and those that it includes. */
s_p_hashtbl_t *fragment_skim(const char *file, s_p_options_t *keys);

#endif
