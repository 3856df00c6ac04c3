/* Predicts run times in a replay: as the plugin does, or in a simpler way. */
#ifndef SPILLWAY_REPLAY_GUESS_H
#define SPILLWAY_REPLAY_GUESS_H

#include "contrib/cli/replay/replay.h"

typedef struct guesser guesser_t;

guesser_t *guesser_new(guess_t kind);
void guesser_free(guesser_t *guesser);

/* run is the time that the job took in that partition. */
void guesser_learn(guesser_t *guesser, const trace_job_t *job, int partition,
		   double run);

/* Positive and finite. Never looks at the job's run time. */
double guesser_guess(const guesser_t *guesser, const trace_job_t *job);

#endif
