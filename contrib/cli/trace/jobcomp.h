/* The log of Slurm's jobcomp/filetxt plugin: Key=value, without quoting. */
#ifndef SPILLWAY_TRACE_JOBCOMP_H
#define SPILLWAY_TRACE_JOBCOMP_H

#include "contrib/cli/trace/reader.h"

/* Reads to the end of the input, or to its first error. */
void jobcomp_read(reader_t *reader);

#endif
