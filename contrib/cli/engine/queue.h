/*
 * Waiting jobs in priority order, indexed so that the first one that fits a
 * hole is found without walking a deep backlog. The caller owns the entries.
 */
#ifndef SPILLWAY_ENGINE_QUEUE_H
#define SPILLWAY_ENGINE_QUEUE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A job's size, as far as it takes to rule out most room at a glance. */
typedef struct {
	uint32_t cpus, gpus;
	uint32_t node_cpus; /* the least on each node */
	float node_memory;
} width_t;

typedef struct queued {
	struct queued *next, *previous; /* NULL at the ends */
	width_t width;
	float limit;
	uint32_t job; /* breaks ties */
	double rank;  /* the lowest goes first */

	/* The queue's own */
	struct queued *left, *right;
	float shortest;
	uint32_t height;
} queued_t;

/* From now until then, this much is free: in all, and on the best node. */
typedef struct {
	double until;
	width_t room;
} hole_t;

/* Each is shorter than the one before it, and has at least its room. */
typedef struct {
	hole_t *items;
	size_t count, room;
} holes_t;

static inline bool width_fits(width_t width, width_t room)
{
	return (width.cpus <= room.cpus) & (width.gpus <= room.gpus) &
	       (width.node_cpus <= room.node_cpus) &
	       (width.node_memory <= room.node_memory);
}

/* Until when there may be room for such a job, or -INFINITY. */
static inline double holes_until(const holes_t *holes, width_t width)
{
	size_t low = 0, high = holes->count;

	if (!high-- || !width_fits(width, holes->items[high].room))
		return -INFINITY;
	while (low < high) {
		size_t middle = (low + high) / 2;

		if (width_fits(width, holes->items[middle].room))
			high = middle;
		else
			low = middle + 1;
	}
	return holes->items[low].until;
}

/* Holes as they are now, in a partition where jobs run at this speed. */
typedef struct {
	const holes_t *holes;
	double now, speed;
} opening_t;

static inline double opening_length(const opening_t *opening, width_t width)
{
	return (holes_until(opening->holes, width) - opening->now) *
	       opening->speed;
}

static inline bool opening_fits(const opening_t *opening, const queued_t *entry)
{
	return entry->limit <= opening_length(opening, entry->width);
}

typedef struct {
	queued_t *first, *last;
	size_t length;

	/* The queue's own */
	queued_t *latest; /* to be added, if it is still there */
	struct {
		struct lane *items;
		size_t count, room;
	} lanes;
} queue_t;

/* A queue begins as all zeros. */
void queue_destroy(queue_t *queue);

static inline bool queued_before(const queued_t *a, const queued_t *b)
{
	return a->rank != b->rank ? a->rank < b->rank : a->job < b->job;
}

/* With after NULL, here and below, the search begins at the front. */
static inline queued_t *queue_next(const queue_t *queue, const queued_t *after)
{
	return after ? after->next : queue->first;
}

void queue_add(queue_t *queue, queued_t *entry);
void queue_remove(queue_t *queue, queued_t *entry);

/* Call after changing ranks. Returns whether the order is now another. */
bool queue_sort(queue_t *queue);

/* The CPUs of the narrowest job, or UINT32_MAX if there is none. */
uint32_t queue_narrowest(const queue_t *queue);

/* The next job that fits. It does not look at memory. */
queued_t *queue_first_fit(const queue_t *queue, const queued_t *after,
			  const opening_t *opening);

#endif
