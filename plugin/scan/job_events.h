/*
 * Tells the tuning, observe mode and the routes what a scan has seen of a job.
 * Each event counts once, however many scans see it.
 */
#ifndef SPILLWAY_JOB_EVENTS_H
#define SPILLWAY_JOB_EVENTS_H

#include "plugin/observe_mode.h"
#include "plugin/route_stats.h"
#include "plugin/scan/job_request.h"
#include "plugin/tuning.h"

/* Those that hear of the events. */
typedef struct {
	tuning_t *tuning;
	observe_t *observe;
	route_stats_t *routes;
} audience_t;

/* A scan, at one job. */
typedef struct {
	cluster_t *cluster;
	audience_t audience;
	learners_t learners;
	bool met_new_job;

	/* The job at hand */
	const job_record_t *job;
	cached_job_t *entry;
	uint32_t index;
	cached_array_t *array;
	int partition, home;
	int receiver; /* that has it as a guest, or in its queue too */
	int door;     /* the partition in which it queues too, or -1 */
	bool is_guest;
} sighting_t;

request_t sighting_request(const sighting_t *in);
job_traits_t sighting_traits(const sighting_t *in, const request_t *request);

/* A job or a task counts as submitted when it is first runnable. */
void event_runnable(const sighting_t *in, uint32_t tasks);
void event_started(const sighting_t *in);
void event_finished(const sighting_t *in);

#endif
