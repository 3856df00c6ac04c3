/* Puts a pending job in the queue of each partition that it waits in. */
#ifndef SPILLWAY_ENQUEUE_H
#define SPILLWAY_ENQUEUE_H

#include "plugin/scan/job_events.h"

void enqueue_demand(const sighting_t *in, waiting_job_t waiting);

/* For a job that cannot run as things stand, but may hold a plan. */
void enqueue_other(const sighting_t *in);

#endif
