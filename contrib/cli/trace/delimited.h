/* Tables of named columns: finds the header, and how the cells are parted. */
#ifndef SPILLWAY_TRACE_DELIMITED_H
#define SPILLWAY_TRACE_DELIMITED_H

#include "contrib/cli/trace/reader.h"

/* Reads to the end of the input, or to its first error. */
void delimited_read(reader_t *reader);

#endif
