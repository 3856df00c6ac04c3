/*
 * Collects the jobs that have not run to an end. Of exports made at different
 * times, only the one that shows a job furthest along counts.
 */
#ifndef SPILLWAY_TRACE_OPEN_JOBS_H
#define SPILLWAY_TRACE_OPEN_JOBS_H

#include "contrib/cli/trace/overlap.h"

typedef struct open_jobs open_jobs_t;

open_jobs_t *open_jobs_new(void);
void open_jobs_free(open_jobs_t *open);

/* Call it for every job. Returns whether it is open, and so was taken. */
bool open_jobs_note(open_jobs_t *open, const trace_job_t *job,
		    job_names_t names, double submitted);

/* Fills the trace's open_jobs. */
void open_jobs_hand_over(open_jobs_t *open, trace_t *trace);

#endif
