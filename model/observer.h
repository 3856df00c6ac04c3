/* Decaying estimates of one partition's own workload, wherever it ran. */
#ifndef SPILLWAY_OBSERVER_H
#define SPILLWAY_OBSERVER_H

#include "model/resources.h"

/* Only doubles, and all zero is the cold start: the state file stores them. */
typedef struct {
	double since, updated;
} observer_t;

/* period is spillway_tune_period, which sets how fast the past fades. */
void observer_submitted(observer_t *observer, double now, double period,
			double jobs);
void observer_finished(observer_t *observer, double now, double period,
		       resources_t size, double run);

#endif
