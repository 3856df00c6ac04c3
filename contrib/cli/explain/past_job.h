/* Where a job ran and what it was billed, once only accounting knows it. */
#ifndef SPILLWAY_PAST_JOB_H
#define SPILLWAY_PAST_JOB_H

#include "contrib/cli/document.h"

/*
 * Tells of the job's last run, with the others in "earlier_runs". conf may be
 * NULL. Returns NULL on an error.
 */
json_object *past_job_ask(const char *conf, const char *job, GError **error);

#endif
