/*
 * spillway_mode=observe: a move is checked in full but not made. The job then
 * counts as if it ran in the receiver, and we note how much longer it waits.
 */
#ifndef SPILLWAY_OBSERVE_MODE_H
#define SPILLWAY_OBSERVE_MODE_H

#include "model/state_format.h"
#include "plugin/scan/cluster.h"

/* The room that a job would have taken. */
typedef struct {
	uint32_t receiver; /* its name_hash */
	resources_t need;
	time_t until;
} booking_t;

typedef struct {
	observed_t totals; /* the state file restores these */
	ARRAY(booking_t) bookings;
} observe_t;

void observe_free(observe_t *observe);

/* Whether moves are only to be checked. */
bool observe_is_on(const cluster_t *cluster);

/* In place of a move: job would have started at that time, with so much. */
void observe_move(observe_t *observe, const cluster_t *cluster,
		  const move_t *move, const job_record_t *job, resources_t held,
		  time_t at);

/* Whether the job has a record of its own, and would have moved. */
bool observe_would_have_moved(const cluster_t *cluster,
			      const cached_job_t *entry);

/* The rest are for the scan. */

/* How many of a record's runnable tasks would still be waiting. */
uint32_t observe_tasks_left(const cluster_t *cluster, const job_record_t *job,
			    const cached_job_t *entry,
			    const cached_array_t *array, uint32_t tasks);

/* A task has got a record of its own. */
void observe_task_split(cached_array_t *array, cached_job_t *task);
void observe_job_started(observe_t *observe, const job_record_t *job,
			 cached_job_t *entry);

/* Adds to the receivers' views the jobs that would be running there. */
void observe_fill_receivers(observe_t *observe, cluster_t *cluster);

#endif
