/*
 * Measures what guests cost owners: the time for which a job near the front of
 * its own partition's queue waits, while it would have fitted without them.
 */
#ifndef SPILLWAY_OWNER_DELAY_H
#define SPILLWAY_OWNER_DELAY_H

#include "plugin/move/lock_slice.h"

typedef struct {
	uint32_t jobs;	/* that wait behind guests now */
	double seconds; /* that all such jobs have, so far */
} partition_delay_t;

typedef struct {
	uint32_t job_id;
	time_t until;
} delayed_job_t;

typedef struct {
	partition_delay_t *partitions;
	ARRAY(delayed_job_t) jobs;
	time_t measured_at;
} owner_delays_t;

void owner_delays_free(owner_delays_t *delays);

/* Call after each rebuild of the cluster's copy. */
void owner_delays_follow_partitions(owner_delays_t *delays,
				    const cluster_t *cluster);

/* After a scan. Takes the write locks if an owner with guests has a queue. */
void owner_delays_measure(owner_delays_t *delays, lock_slice_t *slice);

/* When enough of the guests that the job waits behind end, or 0. */
time_t owner_delay_until(const owner_delays_t *delays, uint32_t job_id);

#endif
