/*
 * The part of a scan that reads the jobs: pending ones go into the queues,
 * running ones onto their nodes, and news of both to the audience.
 */
#ifndef SPILLWAY_READ_JOBS_H
#define SPILLWAY_READ_JOBS_H

#include "plugin/scan/job_events.h"

/* Needs the read locks, an attached layout and empty queues. */
void read_jobs(cluster_t *cluster, audience_t audience);

#endif
