/* Finds the jobs that several files hold, whatever the format of each. */
#ifndef SPILLWAY_TRACE_OVERLAP_H
#define SPILLWAY_TRACE_OVERLAP_H

#include <stdbool.h>

#include "contrib/cli/trace/trace.h"

/* The ways in which a file names a job. Each is 0 if it does not. */
typedef struct {
	uint64_t number; /* Slurm's own for this job, plus 1 */
	uint64_t label; /* a hash of its array and task, or of an id in words */
} job_names_t;

typedef struct overlap overlap_t;

overlap_t *overlap_new(void);
void overlap_free(overlap_t *overlap);

void overlap_begin_file(overlap_t *overlap, const char *name);

/* For a file that counts its times from this moment, and not from 1970. */
void overlap_set_epoch(overlap_t *overlap, double epoch);

/* Call it for each job of the trace, in order. */
void overlap_note(overlap_t *overlap, job_names_t names, double submitted,
		  bool is_limit_assumed);

/*
 * Puts all jobs on one clock, and leaves each once. Fails if files seem to
 * share jobs, but have no ids by which to match them.
 */
bool overlap_remove(const overlap_t *overlap, trace_t *trace, GError **error);

uint64_t overlap_mix(uint64_t hash, uint64_t part);

#endif
