/*
 * Backfill's plan for one partition: how many CPUs are free at each time to
 * come, judged by time limits, once some waiting jobs have reserved theirs.
 */
#ifndef SPILLWAY_REPLAY_PLAN_H
#define SPILLWAY_REPLAY_PLAN_H

#include <glib.h>

#include "contrib/cli/replay/queue.h"

typedef struct {
	double start;
	double latest_end; /* by its time limit */
	uint32_t cpus;
	float predicted; /* run time in this partition, or 0 */
	uint32_t id;
} running_job_t;

typedef struct {
	uint32_t job;
	double start;
} reservation_t;

typedef struct {
	GArray *steps;	      /* the free CPUs over time */
	GArray *holes;	      /* hole_t, widest first */
	GArray *reservations; /* reservation_t, in priority order */
} plan_t;

void plan_init(plan_t *plan);
void plan_destroy(plan_t *plan);

/* Starts afresh from the running jobs, which are sorted by latest_end. */
void plan_begin(plan_t *plan, uint32_t idle, const GArray *running);

/* Books the earliest start from now on. The partition must be wide enough. */
void plan_reserve(plan_t *plan, uint32_t job, uint32_t cpus, double length,
		  double now);

/* Books a job that starts now. */
void plan_occupy(plan_t *plan, uint32_t cpus, double until);

/* Until when this many CPUs are free from now on; -INFINITY if they are not. */
double plan_free_until(const plan_t *plan, uint32_t cpus);

#endif
