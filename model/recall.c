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

/* Owners who have been quiet for as long as it runs may well stay so. */
static bool are_owners_quiet(const partition_view_t *receiver,
			     const waiting_job_t *job, double now)
{
	return receiver->last_submitted == 0 ||
	       now - receiver->last_submitted > job->predicted;
}

reason_t recall_objection(const partition_view_t *receiver,
			  const waiting_job_t *job, double now)
{
	if (!receiver->recalls || recall_withheld(job) ||
	    recall_horizon(job) <= LONG_RUN ||
	    are_owners_quiet(receiver, job, now))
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
