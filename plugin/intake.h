/*
 * The part of a scan that reads the jobs: pending ones go into the queues,
 * running ones onto their nodes, and news of both to the observer.
 */
#ifndef SPILLWAY_INTAKE_H
#define SPILLWAY_INTAKE_H

#include "plugin/balancer.h"

/* Needs the read locks, an attached layout and empty queues. */
void intake_jobs(balancer_t *balancer);

#endif
