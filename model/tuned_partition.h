/*
 * One partition in the tuner: what goes in, what comes out, and whether the
 * inputs have moved since then by enough to be worth another solve.
 */
#ifndef SPILLWAY_TUNED_PARTITION_H
#define SPILLWAY_TUNED_PARTITION_H

#include <stdint.h>

#include "model/observer.h"
#include "model/settings.h"

/* An overloaded cluster has no steady state, so it is tuned as if at this. */
#define TUNER_HIGHEST_PHI 0.98

typedef enum {
	TUNER_COLD = 0, /* too few jobs have finished: KNOBS_UNTUNED */
	TUNER_TUNED,
	TUNER_SATURATED, /* no setting is stable: only T1 is tuned */
	TUNER_FAILED	 /* no convergence or no memory: the knobs are kept */
} tuner_status_t;

/* What the model expects of one partition's own jobs. */
typedef struct {
	double slots;
	double wait, wait_alone; /* the latter with no balancing */
	double moved_share;
	double lent, borrowed; /* as shares of its capacity */

	/* Over all jobs of the partitions that routes join it with. */
	double group_wait; /* corrected for fixed neighbours */
	double group_cost; /* that, and the cost of moves and probes */
	double untuned_cost;
} forecast_t;

/* The inputs of the last solve. All zero makes the next call solve. */
typedef struct {
	uint64_t settings; /* a hash */
	resources_t capacity;
	demand_t demand;
	double probe_cost;
	double finished;
	knobs_t knobs;
	double load_heeded_from; /* until then, a new load is no news */
} tuner_basis_t;

typedef struct {
	observer_t observer;  /* in */
	resources_t capacity; /* in: usable; zero while the partition is down */
	knobs_t knobs;	      /* in: the last choice; out: the new one */
	double phi;	      /* out: 0 while unknown, or with no capacity */
	tuner_status_t status; /* out */
	forecast_t forecast;   /* out */

	/* The tuner's own: zero at first, and best kept between calls. */
	demand_t demand;
	tuner_basis_t basis;
} tuned_partition_t;

bool tuned_partition_is_current(const tuned_partition_t *partition,
				const partition_settings_t *settings,
				double probe_cost, double now);

/* Remembers the present inputs and knobs as those of the last solve. */
void tuned_partition_set_basis(tuned_partition_t *partition,
			       const partition_settings_t *settings,
			       double probe_cost, double load_heeded_from);

#endif
