/*
 * What the plugin has learned of the load and of run times, and the thresholds
 * that come of it.
 */
#ifndef SPILLWAY_TUNING_H
#define SPILLWAY_TUNING_H

#include "model/learning.h"
#include "model/tuner.h"
#include "plugin/scan/cluster.h"

typedef struct {
	predictor_t *predictor;
	tuned_partition_t *partitions;
	knobs_t *in_force;    /* by partition, with the fixed ones put in */
	time_t watched_since; /* what came before is known, or never will be */

	/* Of the last run of the tuner, and of all */
	tuner_status_t status;
	double cluster_phi;
	uint64_t solves;
	double solve_seconds;
} tuning_t;

/* Returns false when out of memory. */
bool tuning_init(tuning_t *tuning);
void tuning_free(tuning_t *tuning);

/* Call after each rebuild of the cluster's copy. */
void tuning_follow_partitions(tuning_t *tuning, const cluster_t *cluster);

/* Takes up from a saved state: what came after that is still news. */
void tuning_resume(tuning_t *tuning, time_t saved_at);

/* The way to teach it. Valid until the next rebuild. */
learners_t tuning_learners(tuning_t *tuning, const cluster_t *cluster);

/* Runs the tuner, with no lock held. Returns the CPU time that it took. */
double tuning_retune(tuning_t *tuning, cluster_t *cluster, double probe_cost);

/* Puts the tuned and the fixed values into the rule's views, after a scan. */
void tuning_apply(tuning_t *tuning, cluster_t *cluster);

/* "down", "donor", "receiver" or "neutral" */
const char *tuning_state(const tuning_t *tuning, const cluster_t *cluster,
			 int partition);

/* "cold", "tuned", "saturated" or "failed" */
const char *tuning_status_name(tuner_status_t status);

#endif
