/*
 * Tells the observer, the predictor and the routes what a scan has seen of a
 * job. Each event counts once, however many scans see it.
 */
#ifndef SPILLWAY_LEARNING_H
#define SPILLWAY_LEARNING_H

#include "plugin/balancer.h"
#include "plugin/request.h"

/* A scan, at one job. */
typedef struct {
	balancer_t *balancer;

	bool met_new_job;

	/* The job at hand */
	const job_record_t *job;
	entry_t *entry;
	uint32_t index;
	array_entry_t *array;
	int partition, home;
	bool is_guest;
} sighting_t;

request_t sighting_request(const sighting_t *in);
job_traits_t sighting_traits(const sighting_t *in, const request_t *request);

/* A job counts as submitted when it is first runnable, and so does each task.
 */
void learn_runnable(const sighting_t *in, uint32_t tasks);
void learn_started(const sighting_t *in);
void learn_finished(const sighting_t *in);

#endif
