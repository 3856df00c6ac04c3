/* The log of Slurm's jobcomp/filetxt plugin: Key=value, without quoting. */
#ifndef SPILLWAY_TRACE_JOBCOMP_H
#define SPILLWAY_TRACE_JOBCOMP_H

#include "contrib/cli/trace/reader.h"

#define JOBCOMP_START "JobId="

/* Reads to the end of the input, or to its first error. */
void jobcomp_read(reader_t *reader);

/* Makes the log's "ada(1001)" one user with "ada" and "1001" of other files. */
void jobcomp_unify_users(const reader_t *reader);

#endif
