#include "model/predictor.h"

#include <math.h>
#include <stdbool.h>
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

/* What a sample's weight is multiplied by, for each trait that differs. */
static const float OTHER_LIMIT = 0.05F, OTHER_SIZE = 0.2F, OTHER_NAME = 0.2F,
		   OTHER_PARTITION = 0.7F;

/* Jobs submitted together are far more alike than any others. */
static const float TOGETHER = 50, TOGETHER_SECONDS = 600, BURST_GAP = 60;

/* Each like sample takes this much weight from those before it. */
static const float FADING = 0.2F;

/* With no like sample, a job is taken to use half of its limit. */
static const float PRIOR_WEIGHT = 0.3F, PRIOR_SHARE = 0.5F, UNKNOWN_RUN = 3600;

typedef struct {
	job_traits_t job;
	float run;
} sample_t;

typedef struct {
	job_traits_t submitted; /* the latest */
	uint32_t burst;		/* its place in its burst */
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

static bool continues_burst(const job_traits_t *last, const job_traits_t *job)
{
	return job->user == last->user && job->cpus == last->cpus &&
	       job->limit == last->limit &&
	       job->submitted <= last->submitted + BURST_GAP;
}

uint32_t predictor_submitted(predictor_t *predictor, const job_traits_t *job)
{
	ring_t *ring = &predictor->rings[ring_index(job->user)];

	ring->burst =
		continues_burst(&ring->submitted, job) ? ring->burst + 1 : 1;
	ring->submitted = *job;
	return ring->burst & (ring->burst - 1) ? 1 : ring->burst;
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

static float likeness(const job_traits_t *a, const job_traits_t *b)
{
	return (a->limit == b->limit ? 1 : OTHER_LIMIT) *
	       (a->cpus == b->cpus ? 1 : OTHER_SIZE) *
	       (a->name == b->name ? 1 : OTHER_NAME);
}

/* Partitions may differ in speed, so a run in the job's own says more. */
static float closeness(const job_traits_t *a, const job_traits_t *b)
{
	float apart = a->array && a->array == b->array
			      ? 0
			      : fabs(a->submitted - b->submitted);

	return (1 + TOGETHER * TOGETHER_SECONDS / (TOGETHER_SECONDS + apart)) *
	       (a->partition == b->partition ? 1 : OTHER_PARTITION);
}

/* The same share of the job's limit as the sample used of its own. */
static float run_like(const sample_t *sample, const job_traits_t *job)
{
	if (sample->job.limit == job->limit || !isnormal(sample->job.limit) ||
	    isinf(job->limit))
		return sample->run;
	return sample->run / sample->job.limit * job->limit;
}

/* A plain mean, as the order that waits least is by expected run time. */
bool predictor_knows(const predictor_t *predictor, const job_traits_t *job)
{
	const ring_t *ring = &predictor->rings[ring_index(job->user)];

	for (unsigned age = 0; age < ring->count; age++)
		if (sample_at(ring, age)->job.user == job->user)
			return true;
	return false;
}

double predictor_guess(const predictor_t *predictor, const job_traits_t *job)
{
	const ring_t *ring = &predictor->rings[ring_index(job->user)];
	double prior =
		isinf(job->limit) ? UNKNOWN_RUN : PRIOR_SHARE * job->limit;
	double weights = PRIOR_WEIGHT, sum = weights * prior, guess;
	float fresh = 1;

	for (unsigned age = 0; age < ring->count; age++) {
		const sample_t *sample = sample_at(ring, age);
		float alike = likeness(&sample->job, job);
		double weight = fresh * alike * closeness(&sample->job, job);

		if (sample->job.user != job->user)
			continue;
		weights += weight;
		sum += weight * run_like(sample, job);
		fresh *= 1 - FADING * alike;
	}
	guess = fmin(sum / weights, job->limit);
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
