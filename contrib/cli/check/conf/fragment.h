/*
 * Lets Slurm's parser read a file that slurmctld would refuse: one with only
 * the lines that describe a cluster, or one with a byte order mark.
 */
#ifndef SPILLWAY_CONF_FRAGMENT_H
#define SPILLWAY_CONF_FRAGMENT_H

#include <stdbool.h>

typedef struct {
	bool is_fragment; /* it names no cluster, or no controller */
	bool lacks_name;
	const char *assumed[4]; /* lines that change waits, up to a NULL */
} fragment_t;

/*
 * Has the next parse of the file see the lines that it lacks. Nothing is
 * written to disk. Returns false after it has said why not.
 */
bool fragment_complete(const char *file, fragment_t *fragment);

#endif
