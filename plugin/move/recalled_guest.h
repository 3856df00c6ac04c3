/*
 * Slurm starts a requeued job's age afresh. A guest that an owner has preempted
 * is not at fault, so it keeps the age that it had. All need the write locks.
 */
#ifndef SPILLWAY_RECALLED_GUEST_H
#define SPILLWAY_RECALLED_GUEST_H

#include "plugin/scan/cluster.h"

/* For each guest as it starts. */
void recall_prepare(job_record_t *job, bool is_recallable);

/* Whether preemption is why a guest has been requeued. */
bool was_recalled(const cluster_t *cluster, const cached_job_t *entry,
		  const job_record_t *job);

/* For each guest that has been requeued, once it waits at home. */
void recall_note_return(job_record_t *job, bool is_recalled);

/* Gives the age back, or forgets it once the job no longer waits. */
void recall_keep_age(job_record_t *job);

#endif
