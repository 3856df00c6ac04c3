/* Reads from a job's record what it asks of nodes. */
#ifndef SPILLWAY_JOB_REQUEST_H
#define SPILLWAY_JOB_REQUEST_H

#include "model/timeline/request.h"
#include "plugin/scan/layout.h"

/* The job's request, as partition would serve it. */
request_t job_request(const layout_t *layout, const job_record_t *job,
		      const partition_t *partition);

/* The same with the least time that backfill would start it for. */
request_t job_least_request(const layout_t *layout, const job_record_t *job,
			    const partition_t *partition);

/* The time limit in minutes that the job would start with. */
uint32_t job_minutes(const job_record_t *job, const part_record_t *partition);

/* Equal for jobs that would be given the same. */
uint64_t job_size_key(const job_record_t *job);

/* Equal for jobs that every receiver would judge alike. */
uint64_t job_shape_key(const job_record_t *job);

static inline bool job_can_requeue(const job_record_t *job)
{
	return job->batch_flag && job->details->requeue;
}

#endif
