/* Prints what the tuner chose, why, and what to put in slurm.conf. */
#ifndef SPILLWAY_TUNE_ADVICE_H
#define SPILLWAY_TUNE_ADVICE_H

#include "model/tuner.h"

typedef struct {
	const settings_t *settings;
	const char *params; /* from which settings came */
	const tuned_partition_t *partitions;
	tuner_status_t status;
	double cluster_phi;
} advice_t;

void advice_print(const advice_t *advice);
void advice_print_json(const advice_t *advice);

#endif
