#include "contrib/cli/engine/guess.h"

#include <float.h>

enum {
	VERSIONS = 4093 /* users may share one */
};

typedef struct {
	double latest, before;
} last_two_t;

struct guesser {
	guess_t kind;
	learners_t learners;
	GHashTable *users; /* last_two_t */
	uint32_t versions[VERSIONS];
};

guesser_t *guesser_new(guess_t kind)
{
	guesser_t *guesser = g_new0(guesser_t, 1);

	guesser->kind = kind;
	guesser->learners.predictor = predictor_create();
	guesser->users =
		g_hash_table_new_full(g_int_hash, g_int_equal, NULL, g_free);
	if (!guesser->learners.predictor)
		g_error("out of memory");
	return guesser;
}

void guesser_free(guesser_t *guesser)
{
	if (!guesser)
		return;
	predictor_free(guesser->learners.predictor);
	g_hash_table_unref(guesser->users);
	g_free(guesser);
}

static job_traits_t traits_of(const trace_job_t *job, int partition)
{
	return (job_traits_t){ .user = job->user,
			       .name = job->name,
			       .array = job->array,
			       .partition = partition,
			       .cpus = job->cpus,
			       .limit = job->limit,
			       .submitted = job->submit };
}

void guesser_feed_observers(guesser_t *guesser, tuned_partition_t *partitions,
			    double period)
{
	guesser->learners.partitions = partitions;
	guesser->learners.period = period;
}

uint32_t guesser_submitted(guesser_t *guesser, double now,
			   const trace_job_t *job)
{
	job_traits_t traits = traits_of(job, job->home);

	return learn_submitted(&guesser->learners, now, job->home, &traits, 1);
}

uint32_t guesser_version(const guesser_t *guesser, uint32_t user)
{
	return guesser->versions[user % VERSIONS];
}

static void remember_last_two(GHashTable *users, const trace_job_t *job,
			      double run)
{
	last_two_t *runs = g_hash_table_lookup(users, &job->user);

	if (!runs) {
		runs = g_new(last_two_t, 1);
		runs->latest = run;
		g_hash_table_insert(users, (void *) &job->user, runs);
	}
	*runs = (last_two_t){ run, runs->latest };
}

void guesser_learn(guesser_t *guesser, double now, const trace_job_t *job,
		   int partition, resources_t size, double run)
{
	job_traits_t traits = traits_of(job, partition);

	guesser->versions[job->user % VERSIONS]++;
	learn_finished(&guesser->learners, now, job->home, &traits, size, run);
	if (guesser->kind == GUESS_LAST_TWO)
		remember_last_two(guesser->users, job, run);
}

double guesser_guess(const guesser_t *guesser, const trace_job_t *job)
{
	job_traits_t traits = traits_of(job, job->home);
	const last_two_t *runs;
	double guess = job->limit;

	if (guesser->kind == GUESS_NEAREST)
		return predictor_guess(guesser->learners.predictor, &traits);
	runs = g_hash_table_lookup(guesser->users, &job->user);
	if (runs)
		guess = MIN(guess, (runs->latest + runs->before) / 2);
	return CLAMP(guess, 1, FLT_MAX);
}

bool guesser_knows(const guesser_t *guesser, const trace_job_t *job)
{
	job_traits_t traits = traits_of(job, job->home);

	return guesser->kind == GUESS_LIMIT ||
	       predictor_knows(guesser->learners.predictor, &traits);
}
