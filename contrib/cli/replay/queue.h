/*
 * Waiting jobs in priority order, indexed so that backfill finds the first one
 * that fits a hole without walking a deep backlog.
 */
#ifndef SPILLWAY_REPLAY_QUEUE_H
#define SPILLWAY_REPLAY_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	float rank;   /* the lowest goes first */
	uint32_t job; /* breaks ties */
	uint32_t cpus;
	float limit;
} queued_t;

/* From now until `until`, at least this many CPUs are free. */
typedef struct {
	uint32_t cpus;
	double until;
} hole_t;

enum {
	QUEUE_FRONT = 2000 /* jobs */
};

typedef struct queue queue_t;

queue_t *queue_new(void);
void queue_free(queue_t *queue);

static inline bool queued_before(const queued_t *a, const queued_t *b)
{
	return a->rank != b->rank ? a->rank < b->rank : a->job < b->job;
}

/* An entry that a function returns stays valid until it is removed. */
void queue_add(queue_t *queue, queued_t entry);
void queue_remove(queue_t *queue, queued_t entry);

size_t queue_length(const queue_t *queue);
const queued_t *queue_last(const queue_t *queue);

/* Whether an entry of the queue is among its first QUEUE_FRONT. */
bool queue_is_in_front(const queue_t *queue, const queued_t *entry);

/* The CPUs of the narrowest job, or UINT32_MAX if there is none. */
uint32_t queue_narrowest(const queue_t *queue);

/* The next job of at most widest CPUs; the first, if after is NULL. */
const queued_t *queue_next(const queue_t *queue, const queued_t *after,
			   uint32_t widest);

/*
 * The first job that fits one of the holes, which are listed widest first, on
 * a partition of this speed.
 */
const queued_t *queue_first_fit(const queue_t *queue, const hole_t *holes,
				size_t count, double now, double speed);

#endif
