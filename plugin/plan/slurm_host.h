/*
 * Puts Slurm's jobs, partitions and reservations in the terms of
 * model/timeline/, and answers its questions. All of it needs the write locks.
 */
#ifndef SPILLWAY_SLURM_HOST_H
#define SPILLWAY_SLURM_HOST_H

#include "model/timeline/timeline.h"
#include "plugin/scan/layout.h"

typedef struct {
	const layout_t *layout;
	const partition_t *partition; /* that the timeline has open */
	time_t now;
} slurm_host_t;

/* host must outlive the result. */
timeline_host_t slurm_host_answers(slurm_host_t *host);

/* Whether requests say all about how the partition hands out its nodes. */
bool slurm_host_is_plain(const part_record_t *partition);

/* A pending job of the host's partition, as yet with no tasks. */
waiter_t slurm_host_waiter(const slurm_host_t *host, const job_record_t *job);

static inline const job_record_t *waiter_job(const waiter_t *waiter)
{
	return waiter->job;
}

#endif
