/*
 * The text of the state file, free of Slurm so that any release can read it.
 *
 *   spillway-state 1
 *   saved TIME
 *   observed SINCE WOULD_MOVE STARTED WAITED
 *   partition T1 T2 V PHI OBSERVER... NAME
 *   job USER NAME ARRAY PARTITION CPUS LIMIT RUN SUBMITTED
 *   end CHECKSUM
 *
 * There is a line for each partition, and one for each remembered job.
 */
#ifndef SPILLWAY_STATE_FORMAT_H
#define SPILLWAY_STATE_FORMAT_H

#include <stdio.h>

#include "model/predictor.h"
#include "model/tuner.h"

enum {
	MAX_STATE_BYTES = 16 << 20
};

/* What observe mode has found. */
typedef struct {
	double since;
	double would_move;
	double started; /* of those */
	double waited;	/* by those that started, after they would have moved */
} observed_t;

typedef struct {
	double saved_at;
	observed_t *observed;
	const settings_t *settings; /* names the partitions */
	tuned_partition_t *partitions;
	predictor_t *predictor;
} state_t;

/* Returns the text, for free(), or NULL when out of memory. */
char *state_encode(const state_t *state);

/*
 * Reads all of text, which has a NUL at length, or else none of it. Returns
 * NULL or what is wrong. Partitions that no longer exist are passed over.
 */
const char *state_decode(char *text, size_t length, state_t *state);

#endif
