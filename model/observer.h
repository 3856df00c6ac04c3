/* Decaying estimates of one partition's own workload, wherever it ran. */
#ifndef SPILLWAY_OBSERVER_H
#define SPILLWAY_OBSERVER_H

#include "model/resources.h"

/* Sums over finished jobs of size w that ran for r. */
typedef struct {
	double jobs;
	double run;		 /* r */
	resources_t work;	 /* w r */
	resources_t variance;	 /* w w r */
	resources_t persistence; /* w w r r / 2 */
	double bunching; /* the variance in CPUs that comes of jobs' coming
			    together */
} job_moments_t;

/* Only doubles, and all zero is the cold start: the state file stores them. */
typedef struct {
	double updated;
	double watched;	  /* faded seconds */
	double submitted; /* faded jobs */
	double finished;  /* jobs, ever */
	job_moments_t moments;

	/* Finished CPU seconds, faded as above and over just one run time. */
	double done, lately_done, lately_watched;
} observer_t;

/* period is spillway_tune_period, which sets how fast the past fades. */
void observer_submitted(observer_t *observer, double now, double period,
			double jobs);
void observer_finished(observer_t *observer, double now, double period,
		       resources_t size, double run);

/*
 * A partition's own load, as the exponential jobs of one width whose load has
 * the same mean, the same variance and the same persistence in time.
 */
typedef struct {
	double phi;   /* in the fullest resource */
	double width; /* as a share of the partition */
	double run;
	double burst; /* bursts load it like jobs this many times as wide */
} demand_t;

/*
 * All zero if there is no load or no capacity. Until a job of its own has
 * finished, its jobs are taken to be like those of stand_in.
 */
demand_t observer_demand(const observer_t *observer, double now, double period,
			 resources_t capacity, const job_moments_t *stand_in);

/* run_squared is the square of run, or its mean if run is a mean. */
job_moments_t job_moments_of_one(resources_t size, double run,
				 double run_squared);
void job_moments_add(job_moments_t *sum, const job_moments_t *more);

#endif
