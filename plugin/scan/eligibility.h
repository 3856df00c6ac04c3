/* Whether a pending job is demand, and whether it may leave home at all. */
#ifndef SPILLWAY_ELIGIBILITY_H
#define SPILLWAY_ELIGIBILITY_H

#include "model/reason.h"
#include "model/settings.h"
#include "plugin/util.h"

/* REASON_NONE if it waits only for room or its turn, by Slurm's last look. */
reason_t eligibility_to_run(const job_record_t *job, time_t now);

/* REASON_NONE if the job is of a kind that we may move. */
reason_t eligibility_to_move(const job_record_t *job,
			     const partition_settings_t *home);

/* More than the cluster has, which Slurm's own test would log each time. */
bool exceeds_licenses(list_t *licenses);

/* Its priority, less what its age adds. */
float priority_without_age(const job_record_t *job);

/* Whether the record stands for an array's tasks that have no record yet. */
static inline bool is_array_remainder(const job_record_t *job)
{
	return job->array_recs && job->array_recs->task_cnt;
}

/* How many more of its array's tasks may run now; INFINITE if unthrottled. */
uint32_t array_throttle(const job_record_t *job);

static inline time_t eligible_since(const job_record_t *job)
{
	return MAX(job->details->begin_time, job->details->submit_time);
}

/* The same, but for a recalled guest, when it first began to wait. */
time_t waiting_since(const job_record_t *job);

bool job_names(const job_record_t *job, const part_record_t *partition);

/* With no accounting, Slurm 23.11 and 24.05 call every account invalid. */
bool is_falsely_invalid(const job_record_t *job);

#endif
