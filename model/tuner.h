/*
 * Chooses T1, T2 and the number of neighbours from the observed load. Each set
 * of partitions that routes join is tuned on its own, and only when its inputs
 * have moved, so a call that finds nothing new costs next to nothing.
 */
#ifndef SPILLWAY_TUNER_H
#define SPILLWAY_TUNER_H

#include "model/tuned_partition.h"

enum {
	TUNER_WARM_JOBS = 20
};

/*
 * Retunes one entry per partition of settings. probe_cost is the time that
 * asking one neighbour takes. Reentrant, and slow enough to call without locks.
 * cluster_phi is the mean over the CPUs of the partitions that have routes.
 * Returns the gravest of their statuses: failed, saturated, tuned, or cold.
 */
tuner_status_t tuner_retune(const settings_t *settings,
			    tuned_partition_t *partitions, double now,
			    double probe_cost, double *cluster_phi);

#endif
