/* The Standard Workload Format of the Parallel Workloads Archive. */
#ifndef SPILLWAY_TRACE_SWF_H
#define SPILLWAY_TRACE_SWF_H

#include "contrib/cli/trace/reader.h"

/* Reads to the end of the input, or to its first error. */
void swf_read(reader_t *reader);

#endif
