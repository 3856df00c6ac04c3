/* Runs a trace through a simulated cluster under one policy. */
#ifndef SPILLWAY_REPLAY_H
#define SPILLWAY_REPLAY_H

#include "contrib/cli/trace/trace.h"
#include "model/settings.h"

typedef struct sim sim_t;
typedef struct policy policy_t;
typedef struct protocol protocol_t;

/* Where predicted run times come from. */
typedef enum {
	GUESS_NEAREST, /* the plugin's predictor */
	GUESS_LIMIT,
	GUESS_LAST_TWO /* the mean of the user's last two jobs */
} guess_t;

typedef struct {
	const trace_t *trace;
	/* The trace's partitions in its order, and then any others. */
	const settings_t *settings;
	const uint32_t *cpus;  /* per partition */
	const double *speeds;  /* per partition, or NULL for 1 */
	unsigned reservations; /* per partition; 0 acts as 1, which is EASY */
	guess_t guess;
	unsigned long seed;	    /* of sim_random() */
	const protocol_t *protocol; /* for policy_protocol */

	/* Optional: called every sample_period from the first submission on. */
	void (*sample)(void *context, const sim_t *sim, double time);
	double sample_period;
	void *sample_context;

	/* Optional: called now and then with the share of jobs submitted. */
	void (*progress)(const policy_t *policy, double share);
} replay_setup_t;

typedef struct {
	const policy_t *policy;
	/* Per job of the trace. A job wider than its home never starts: NAN. */
	double *start;
	uint16_t *partition;
	float *predicted; /* on arrival; NULL if the policy predicts nothing */
	size_t too_wide;
	size_t transfers; /* a job that moves twice counts twice */
} replay_result_t;

replay_result_t *replay_run(const replay_setup_t *setup,
			    const policy_t *policy);
void replay_result_free(replay_result_t *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(replay_result_t, replay_result_free)

/* `spillway replay` */
int replay_command(int argc, char **argv);

static inline double replay_speed(const replay_setup_t *setup, int partition)
{
	return setup->speeds ? setup->speeds[partition] : 1;
}

#endif
