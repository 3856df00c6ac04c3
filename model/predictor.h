/*
 * Guesses a job's run time from recent finished jobs, in bounded memory. The
 * guess only orders the jobs on offer; no promise rests on it.
 */
#ifndef SPILLWAY_PREDICTOR_H
#define SPILLWAY_PREDICTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	uint32_t user;
	uint32_t name;	    /* from predictor_hash(), or 0 if unknown */
	uint32_t array;	    /* the array's job id, or 0 */
	uint32_t partition; /* hashed name: where it ran, or else its home */
	float cpus;
	float limit;	  /* INFINITY for none */
	double submitted; /* 0 if unknown */
} job_traits_t;

typedef struct predictor predictor_t;

/* Returns NULL when out of memory. */
predictor_t *predictor_create(void);
void predictor_free(predictor_t *predictor);

/* Stored in the state file, so its values never change. */
uint32_t predictor_hash(const char *text);

/*
 * Call once for each new job, in order of submission. Returns its peers, for
 * the rule: the 2nd, 4th, 8th... job of a burst of like jobs stands for that
 * many, and any other job for itself.
 */
uint32_t predictor_submitted(predictor_t *predictor, const job_traits_t *job);

void predictor_learn(predictor_t *predictor, const job_traits_t *job,
		     double run);

/* Positive and finite. */
double predictor_guess(const predictor_t *predictor, const job_traits_t *job);

/* Whether the guess rests on any job of the same user. */
bool predictor_knows(const predictor_t *predictor, const job_traits_t *job);

/* Visits what it remembers, in an order in which learning it again restores it.
 */
void predictor_export(const predictor_t *predictor,
		      void (*visit)(void *context, const job_traits_t *job,
				    double run),
		      void *context);

#endif
