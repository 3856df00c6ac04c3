/* Predicts run times in a replay: as the plugin does, or in a simpler way. */
#ifndef SPILLWAY_REPLAY_GUESS_H
#define SPILLWAY_REPLAY_GUESS_H

#include "contrib/cli/trace/trace.h"
#include "model/learning.h"

/* Where predicted run times come from. */
typedef enum {
	GUESS_NEAREST = 0, /* the plugin's predictor */
	GUESS_LIMIT,
	GUESS_LAST_TWO /* the mean of the user's last two jobs */
} guess_t;

typedef struct guesser guesser_t;

guesser_t *guesser_new(guess_t kind);
void guesser_free(guesser_t *guesser);

/* Passes what it is told on to the tuner's observers, too. */
void guesser_feed_observers(guesser_t *guesser, tuned_partition_t *partitions,
			    double period);

/* For each new job in turn. Returns its peers, as the rule means them. */
uint32_t guesser_submitted(guesser_t *guesser, double now,
			   const trace_job_t *job);

/* Changes whenever a guess for this user's jobs may have. */
uint32_t guesser_version(const guesser_t *guesser, uint32_t user);

/* run is the time that the job took in that partition. */
void guesser_learn(guesser_t *guesser, double now, const trace_job_t *job,
		   int partition, resources_t size, double run);

/* Positive and finite. Never looks at the job's run time. */
double guesser_guess(const guesser_t *guesser, const trace_job_t *job);

/* Whether the guess is more than a share of the limit. */
bool guesser_knows(const guesser_t *guesser, const trace_job_t *job);

#endif
