/* Chooses T1, T2 and the number of neighbours from the observed load. */
#ifndef SPILLWAY_TUNER_H
#define SPILLWAY_TUNER_H

#include "model/observer.h"
#include "model/settings.h"

typedef struct {
	observer_t observer;  /* in */
	resources_t capacity; /* in: usable; zero while the partition is down */
	knobs_t knobs;	      /* in: the last choice; out: the new one */
	double phi;	      /* out */
} tuned_partition_t;

typedef enum {
	TUNER_TUNED,
	TUNER_COLD,	 /* too few jobs have finished: KNOBS_UNTUNED */
	TUNER_SATURATED, /* no setting is stable: KNOBS_UNTUNED */
	TUNER_FAILED	 /* no convergence or no memory: the knobs are kept */
} tuner_status_t;

/*
 * Retunes one entry per partition of settings. probe_cost is the time that
 * asking one neighbour takes. Reentrant, and slow enough to call without locks.
 */
tuner_status_t tuner_retune(const settings_t *settings,
			    tuned_partition_t *partitions, double now,
			    double probe_cost, double *cluster_phi);

#endif
