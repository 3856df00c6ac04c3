/* Reads a job history from files, in whichever format each turns out to be. */
#ifndef SPILLWAY_TRACE_TRACE_FILE_H
#define SPILLWAY_TRACE_TRACE_FILE_H

#include "contrib/cli/trace/trace.h"

/*
 * paths ends with NULL, and "-" in it is standard input. columns names those
 * of a file with no header.
 * Returns at least one job, or NULL. A job may have run for 0 seconds.
 */
trace_t *trace_read(const char *const *paths, const char *columns,
		    GError **error);

/*
 * The same, but the jobs that wait, still run or left the queue are kept too,
 * in open_jobs. There may be no job at all.
 */
trace_t *trace_read_all(const char *const *paths, const char *columns,
			GError **error);

#endif
