/*
 * Guests that the owners can preempt need no hole in the plan. A recall loses
 * their work, so these keep them out of room that will be wanted back soon.
 */
#ifndef SPILLWAY_RECALL_H
#define SPILLWAY_RECALL_H

#include "model/partition_view.h"
#include "model/reason.h"

/* What of spillway_allow no longer holds for a job that was recalled often. */
int recall_withheld(const waiting_job_t *job);

/* REASON_WANTED_BACK if owners' jobs that are yet to come would recall it. */
reason_t recall_objection(const partition_view_t *receiver,
			  const waiting_job_t *job, double now);

/* For how long no owner's job that already waits should want its nodes. */
double recall_horizon(const waiting_job_t *job);

#endif
