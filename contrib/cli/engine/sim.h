/*
 * The simulated cluster, as a policy sees it. A job is its index in the trace.
 * A policy must not read the run time of an unfinished job.
 */
#ifndef SPILLWAY_REPLAY_SIM_H
#define SPILLWAY_REPLAY_SIM_H

#include <gsl/gsl_rng.h>
#include <math.h>

#include "contrib/cli/engine/guess.h"
#include "contrib/cli/engine/result.h"
#include "contrib/cli/engine/scheduler.h"
#include "contrib/cli/engine/setup.h"

typedef struct {
	/* give[] holds its routes. One that was added has its first lender's.
	 */
	const partition_settings_t *settings;
	const zone_partition_t *nodes;
	const line_t *line; /* a job that waits in several counts at home */
	double cpus, speed;
	size_t running_jobs;
	resources_t lent; /* what guests hold */

	/* A policy that has thresholds shows them here; otherwise all 0. */
	knobs_t knobs;
	double phi;
} sim_partition_t;

/* When a running job ends, or when a requeued one may start again. */
typedef struct {
	double time;
	double latest_end; /* by its limit; NAN for the latter */
	uint32_t job;
} job_event_t;

typedef struct {
	uint32_t job;
	double time_left, limit_left;
	placement_t placement;
} suspended_t;

struct sim {
	const replay_setup_t *setup;
	const trace_job_t *jobs;
	const site_t *site; /* the setup's, and what the policy has added */
	sim_partition_t *partitions;
	int partition_count; /* of the setup's; the added ones follow */
	double now;
	void *state;  /* the policy's */
	double alarm; /* settled is called by then; a policy may set it */
	/* partition[job] is also where a waiting job waits. */
	replay_result_t *result;

	/* The engine's parts */
	const policy_t *policy;
	overlay_t overlay;
	zones_t zones;
	memberships_t *memberships;
	priorities_t *priorities; /* or NULL */
	asks_t *asks;
	limits_t limits;
	waiting_t waiting;
	fitter_t fitter;
	scheduler_t scheduler;
	guesser_t *guesser;
	gsl_rng *random;

	/* The engine's own */
	VECTOR(job_event_t) events; /* a heap */
	VECTOR(suspended_t) suspended;
	uint16_t *runs_in; /* by job */
	uint8_t *recalls;  /* likewise */
	double *speeds;	   /* by partition, or NULL */
	placement_t released;
	double next_ranking;
};

/* Starts the job if it can start, or else queues it by its priority. */
void sim_enqueue(sim_t *sim, uint32_t job, int partition);

/* The same, but ahead of every job of a higher rank, whatever its priority. */
void sim_enqueue_ranked(sim_t *sim, uint32_t job, int partition, double rank);

/* Has a job that waits queue in another partition too. */
void sim_enqueue_second(sim_t *sim, const ask_t *ask);

/* Takes a job out of its queue, to be enqueued elsewhere. */
void sim_withdraw(sim_t *sim, uint32_t job);

/* Starts a job where it has been found to fit, and takes it out of its queue.
 */
void sim_start(sim_t *sim, const start_t *start);

/* Whether Slurm would run the job there, whatever the routes are. */
bool sim_admits(const sim_t *sim, uint32_t job, int partition);

/* Whether the job was not submitted to that partition. */
bool sim_is_guest(const sim_t *sim, uint32_t job, int partition);

/* How often it has been preempted as a guest. */
static inline uint8_t sim_recalls(const sim_t *sim, uint32_t job)
{
	return sim->recalls[job];
}

/* The run time at speed 1, as predicted when the job arrived. */
static inline float sim_predicted(const sim_t *sim, uint32_t job)
{
	return sim->result->predicted[job];
}

/* The CPUs that are in use on its nodes, and those that wait for them. */
static inline double sim_load(const sim_partition_t *partition)
{
	return partition->nodes->used.cpus + partition->line->demand.cpus;
}

/* The same over its size, in the fullest resource. */
static inline double sim_level(const sim_partition_t *partition)
{
	return resources_level(
		resources_add(partition->nodes->used, partition->line->demand),
		partition->nodes->size);
}

/* A number from 0 to count - 1. */
static inline unsigned long sim_random(sim_t *sim, unsigned long count)
{
	return gsl_rng_uniform_int(sim->random, count);
}

/* Starts every waiting job that can start. */
void sim_settle(sim_t *sim);

/* For replay_run() */

void sim_init(sim_t *sim, const replay_setup_t *setup, replay_result_t *result);
void sim_destroy(sim_t *sim);

/* When something next happens but for an arrival, or INFINITY. */
double sim_next_event(const sim_t *sim);

/* Lets time pass up to then, ends the jobs that are due, and settles. */
void sim_advance(sim_t *sim, double time);

#endif
