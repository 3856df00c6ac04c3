/* The figures of one replay. Times are in seconds; a mean of no job is NAN. */
#ifndef SPILLWAY_REPLAY_SUMMARY_H
#define SPILLWAY_REPLAY_SUMMARY_H

#include "contrib/cli/replay/result.h"
#include "contrib/cli/replay/setup.h"

/* Over all jobs, or over those whose home is one partition. */
typedef struct {
	size_t jobs;
	double wait_mean, wait_p95, wait_max, wait_cpu_weighted;
	double slowdown_mean; /* a run counts as at least 10 s */
	double moved_share;
	/* From the first submission to the last end, guests included. */
	double utilisation;
	double lent_share; /* the part of that which guests used */
} figures_t;

typedef struct {
	figures_t all;
	/* exp(mean |ln(predicted / run)|), or NAN if nothing was predicted. */
	double prediction_factor;
	double prediction_error; /* mean |predicted - run| */
	figures_t partitions[];
} summary_t;

/* Free with g_free(). */
summary_t *summary_new(const replay_setup_t *setup,
		       const replay_result_t *result);

#endif
