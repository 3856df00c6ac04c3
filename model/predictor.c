#include "model/predictor.h"

#include <math.h>
#include <stdlib.h>

/*
 * Finished jobs are kept in rings, chosen by user, so that a guess reads one
 * ring and a busy user cannot push the others' jobs out.
 */
enum {
	RING_BITS = 10,
	RINGS = 1 << RING_BITS,
	RING_LENGTH = 32
};

#define UNKNOWN_RUN 3600.0 /* with neither a history nor a limit */

typedef struct {
	job_traits_t job;
	float run;
} sample_t;

typedef struct {
	unsigned next, count;
	sample_t samples[RING_LENGTH];
} ring_t;

struct predictor {
	ring_t rings[RINGS];
};

predictor_t *predictor_create(void)
{
	return calloc(1, sizeof(predictor_t));
}

void predictor_free(predictor_t *predictor)
{
	free(predictor);
}

/* FNV-1a, but never 0, which stands for an unknown name. */
uint32_t predictor_hash(const char *text)
{
	uint32_t hash = 2166136261U;

	for (; *text; text++)
		hash = (hash ^ (unsigned char) *text) * 16777619U;
	return hash ? hash : 1;
}

static unsigned ring_index(uint32_t user)
{
	return (user * 2654435769U) >> (32 - RING_BITS);
}

/* Age 0 is the latest. */
static const sample_t *sample_at(const ring_t *ring, unsigned age)
{
	return &ring->samples[(ring->next - 1 - age) % RING_LENGTH];
}

void predictor_learn(predictor_t *predictor, const job_traits_t *job,
		     double run)
{
	ring_t *ring = &predictor->rings[ring_index(job->user)];

	if (!isfinite((float) run) || run < 0)
		return;
	ring->samples[ring->next] = (sample_t){ *job, run };
	ring->next = (ring->next + 1) % RING_LENGTH;
	if (ring->count < RING_LENGTH)
		ring->count++;
}

double predictor_guess(const predictor_t *predictor, const job_traits_t *job)
{
	const ring_t *ring = &predictor->rings[ring_index(job->user)];
	double sum = 0, guess;
	int found = 0;

	for (unsigned age = 0; age < ring->count && found < 2; age++) {
		const sample_t *sample = sample_at(ring, age);

		if (sample->job.user == job->user) {
			sum += sample->run;
			found++;
		}
	}
	guess = found ? fmin(sum / found, job->limit) : job->limit;
	return isfinite(guess) ? fmax(guess, 1) : UNKNOWN_RUN;
}

void predictor_export(const predictor_t *predictor,
		      void (*visit)(void *context, const job_traits_t *job,
				    double run),
		      void *context)
{
	for (int i = 0; i < RINGS; i++) {
		const ring_t *ring = &predictor->rings[i];

		for (unsigned age = ring->count; age--;) {
			const sample_t *sample = sample_at(ring, age);

			visit(context, &sample->job, sample->run);
		}
	}
}
