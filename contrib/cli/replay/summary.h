/* The figures of one replay. Times are in seconds; a mean of no job is NAN. */
#ifndef SPILLWAY_REPLAY_SUMMARY_H
#define SPILLWAY_REPLAY_SUMMARY_H

#include "contrib/cli/engine/result.h"
#include "contrib/cli/engine/setup.h"
#include "contrib/cli/replay/job_classes.h"

/* Over all jobs, or over some: those whose home is one partition, say. */
typedef struct {
	size_t jobs;
	double wait_mean, wait_p95, wait_max, wait_cpu_weighted;
	double slowdown_mean; /* a run counts as at least 10 s */
	double moved_share;
	/* From the first submission to the last end, guests included. */
	double utilisation, gpu_utilisation;
	double lent_share; /* the part of the CPUs' that guests used */

	/* Over those whose wait the history records: that, and the replay's */
	size_t recorded_jobs;
	double recorded_wait, replayed_wait;
} figures_t;

typedef struct {
	figures_t all, with_gpus;
	figures_t by_width[WIDTH_CLASSES], by_user[USER_CLASSES];
	/* exp(mean |ln(predicted / run)|), or NAN if nothing was predicted. */
	double prediction_factor;
	double prediction_error; /* mean |predicted - run| */
	size_t preemptions, recalls;
	double lost_work; /* in CPU seconds */
	double queued_twice_share;
	size_t most_queued_twice; /* at one time */
	figures_t partitions[];
} summary_t;

/* users is from classes_of_users(), or NULL. Free with g_free(). */
summary_t *summary_new(const replay_setup_t *setup,
		       const replay_result_t *result, const uint8_t *users);

#endif
