/*
 * The simulated cluster, as a policy sees it. CPUs are the only resource, and
 * each partition serves its queue in order, with backfill. A job is its index
 * in the trace. A policy must not read the run time of an unfinished job.
 */
#ifndef SPILLWAY_REPLAY_SIM_H
#define SPILLWAY_REPLAY_SIM_H

#include <gsl/gsl_rng.h>
#include <math.h>

#include "contrib/cli/replay/guess.h"
#include "contrib/cli/replay/plan.h"
#include "contrib/cli/replay/result.h"
#include "contrib/cli/replay/setup.h"

typedef struct {
	const partition_settings_t *settings; /* give[] holds its routes */
	uint32_t cpus, idle;
	uint32_t lent; /* CPUs that guests hold */
	double speed;
	GArray *running; /* running_job_t, by latest_end */
	queue_t *queue;
	/* Where a job waits in several partitions, these count it at home. */
	size_t waiting_jobs;
	uint64_t waiting_cpus;

	/* A policy that has thresholds shows them here; otherwise all 0. */
	knobs_t knobs;
	double phi;

	/* The scheduler's own */
	plan_t plan;
	const queued_t *last_reserved; /* NULL while there is no plan */
	bool unsettled;		       /* a waiting job may be able to start */
	bool owns_queue;
	GPtrArray *feeds; /* the queues that a job sent here waits in */
} sim_partition_t;

struct sim {
	const replay_setup_t *setup;
	const trace_job_t *jobs;
	sim_partition_t *partitions;
	int partition_count;
	double now;
	void *state;  /* the policy's */
	double alarm; /* settled is called by then; a policy may set it */
	/* partition[job] is also where a waiting job waits. */
	replay_result_t *result;

	/* The engine's own */
	const policy_t *policy;
	GArray *endings; /* a heap */
	float *ranks;
	int unsettled_count;
	guesser_t *guesser;
	gsl_rng *random;
};

/* Starts the job if it can start, or else queues it in order of submission. */
void sim_enqueue(sim_t *sim, uint32_t job, int partition);

/* The same, but ahead of every job of a higher rank. sim_enqueue() gives 0. */
void sim_enqueue_ranked(sim_t *sim, uint32_t job, int partition, float rank);

/* Takes a waiting job out of its queue, to be enqueued or started elsewhere. */
void sim_withdraw(sim_t *sim, uint32_t job);

/* Whether the job could start there now, and delay no reservation. */
bool sim_fits(sim_t *sim, uint32_t job, int partition);

/* Starts a job that is in no queue, and that fits. */
void sim_start(sim_t *sim, uint32_t job, int partition);

/* The partition's plan, brought up to date; NULL if no job waits for it. */
const plan_t *sim_plan(sim_t *sim, int partition);

/* Whether the partition is wide enough, and is home or on a route from it. */
bool sim_admits(const sim_t *sim, uint32_t job, int partition);

/* The time limit that backfill plans with: positive and finite. */
float sim_limit(const sim_t *sim, uint32_t job);

/* The run time at speed 1, as predicted when the job arrived. */
static inline float sim_predicted(const sim_t *sim, uint32_t job)
{
	return sim->result->predicted[job];
}

/* Running and waiting CPUs. */
static inline double sim_load(const sim_partition_t *partition)
{
	return partition->cpus - partition->idle + partition->waiting_cpus;
}

static inline double sim_level(const sim_partition_t *partition)
{
	return sim_load(partition) / partition->cpus;
}

/* A number from 0 to count - 1. */
static inline unsigned long sim_random(sim_t *sim, unsigned long count)
{
	return gsl_rng_uniform_int(sim->random, count);
}

/* For replay_run() */

void sim_init(sim_t *sim, const replay_setup_t *setup, replay_result_t *result);
void sim_destroy(sim_t *sim);

/* When the next running job ends, or INFINITY. */
double sim_next_ending(const sim_t *sim);

/* Ends that job. */
void sim_complete(sim_t *sim);

/* Starts every waiting job that can start. */
void sim_settle(sim_t *sim);

#endif
