/*
 * What a record tells of a job's memory, GPUs, nodes and owner. What it was
 * given goes before what it asked for. A value that cannot be read is unknown,
 * with one warning for each field.
 */
#ifndef SPILLWAY_TRACE_DETAILS_H
#define SPILLWAY_TRACE_DETAILS_H

#include "contrib/cli/trace/reader.h"
#include "contrib/cli/trace/tres.h"

/* Sets needs, owner and node_list of a job whose CPUs are known. */
void details_read(reader_t *reader, const record_t *record,
		  const tres_list_t *allocated, const tres_list_t *requested,
		  finished_job_t *job);

#endif
