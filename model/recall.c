#include "model/recall.h"

enum {
	MOST_RECALLS = 2
};

/* A guest that is predicted to run longer may fill only so much. */
static const double LONG_RUN = 4 * 3600, LONG_RUN_LEVEL = 0.7;

int recall_withheld(const waiting_job_t *job)
{
	return job->recalls >= MOST_RECALLS ? ALLOW_PREEMPTIBLE : 0;
}

reason_t recall_objection(const partition_view_t *receiver,
			  const waiting_job_t *job, double now)
{
	if (!receiver->recalls || recall_horizon(job) <= LONG_RUN ||
	    now - receiver->last_submitted > job->predicted)
		return REASON_NONE;
	return resources_level(resources_add(receiver->allocated, job->need),
			       receiver->capacity) > LONG_RUN_LEVEL
		       ? REASON_WANTED_BACK
		       : REASON_NONE;
}

double recall_horizon(const waiting_job_t *job)
{
	return job->informed ? job->predicted : 0;
}
