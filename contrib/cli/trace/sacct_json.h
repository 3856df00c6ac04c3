/*
 * sacct --json. The document can be gigabytes, so only its outer object and
 * the array of jobs are walked here, and json-c parses one value at a time.
 */
#ifndef SPILLWAY_TRACE_SACCT_JSON_H
#define SPILLWAY_TRACE_SACCT_JSON_H

#include "contrib/cli/trace/reader.h"

/* Reads to the end of the input, or to its first error. */
void sacct_json_read(reader_t *reader);

#endif
