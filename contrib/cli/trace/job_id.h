/* Job ids, as Slurm and data frames write them. */
#ifndef SPILLWAY_TRACE_JOB_ID_H
#define SPILLWAY_TRACE_JOB_ID_H

#include "contrib/cli/trace/reader.h"

/* Whether it is "1001", "1001.0" or "1.001e+03", and nothing more. */
bool job_id_is_whole(const char *text);

/* The number with which it begins, or 0. */
uint64_t job_id_number(const char *text);

/* Called in this order, they set id, array and names. A text may be NULL. */
void job_id_read(const char *text, finished_job_t *job);
void job_id_read_raw(const char *text, finished_job_t *job);
void job_id_read_array(const char *array, const char *task,
		       finished_job_t *job);

#endif
