/* Tables of named columns: sacct --parsable2, which has no quoting, and CSV. */
#ifndef SPILLWAY_TRACE_DELIMITED_H
#define SPILLWAY_TRACE_DELIMITED_H

#include "contrib/cli/trace/reader.h"

/* Reads to the end of the input, or to its first error. */
void delimited_read(reader_t *reader);

#endif
