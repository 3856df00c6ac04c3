/* The partitions of a replay, how large each is, and how that is known. */
#ifndef SPILLWAY_REPLAY_SIZES_H
#define SPILLWAY_REPLAY_SIZES_H

#include <stdbool.h>

#include "contrib/cli/trace/trace.h"

typedef struct {
	GPtrArray *names;   /* the trace's, and then those that have no job */
	GArray *cpus;	    /* uint32_t; 0 while unknown */
	GPtrArray *sources; /* static text, such as "peak use" */
} sizes_t;

sizes_t *sizes_new(void);
/* With the trace's partitions, whose sizes are not yet known. */
sizes_t *sizes_of_trace(const trace_t *trace);
void sizes_free(sizes_t *sizes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sizes_t, sizes_free)

/* Adds the partition if it is new. Returns false if it has a size already. */
bool sizes_set(sizes_t *sizes, const char *name, uint32_t cpus,
	       const char *source);

/* Takes the value of --partitions: "a=64,b=128". */
bool sizes_parse(sizes_t *sizes, const char *text, GError **error);

/*
 * Gives the partitions their sizes in the running cluster, if it has most of
 * them. Where no Slurm answers within a few seconds, it does nothing.
 */
void sizes_from_cluster(sizes_t *sizes);

#endif
