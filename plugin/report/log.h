/* The key=value lines in slurmctld's log. */
#ifndef SPILLWAY_LOG_H
#define SPILLWAY_LOG_H

#include "model/state_format.h"
#include "plugin/move/attempt.h"
#include "plugin/route_stats.h"
#include "plugin/tuning.h"

/* What the log last said of a partition. */
typedef struct {
	const char *state;
	time_t state_at, tune_at;
	knobs_t knobs;
	double phi;
} logged_t;

typedef struct {
	uint64_t refusals[REASON_COUNT]; /* counted even if not logged */
	logged_t *partitions;
	observed_t observed;
	size_t next_donor; /* for log_rule_refusals() */
} decision_log_t;

void log_free(decision_log_t *log);

/* Call after each rebuild of the cluster's copy. */
void log_follow_partitions(decision_log_t *log, const cluster_t *cluster);

/* What a saved state holds has been logged before. */
void log_resume(decision_log_t *log, const observed_t *observed);

void log_move(const char *event, const job_record_t *job, const char *home,
	      const char *receiver, const char *door,
	      const move_record_t *move);

/* A job has joined a second queue, or has left one without becoming a guest. */
void log_queue(const attempt_t *attempt, const move_record_t *move);
void log_unqueue(const job_record_t *job, const char *receiver,
		 reason_t reason);

/* Counts a refusal, once per job and reason, and logs it if the admin asked. */
void log_refusal(decision_log_t *log, const cluster_t *cluster,
		 const move_t *move, const verdict_t *verdict);

/* The same for what the rule itself refuses, for some donors at each call. */
void log_rule_refusals(decision_log_t *log, const cluster_t *cluster);

/* These say what has changed, and not too often. */
void log_states(decision_log_t *log, const cluster_t *cluster,
		const tuning_t *tuning);
void log_tuning(decision_log_t *log, const cluster_t *cluster,
		const tuning_t *tuning, double solve_seconds);
void log_observed(decision_log_t *log, const observed_t *observed);

#endif
