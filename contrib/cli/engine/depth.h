/*
 * Which waiting jobs a backfill cycle reaches, under bf_max_job_test and the
 * limits for each user and partition. A job counts once for each of its
 * partitions.
 */
#ifndef SPILLWAY_ENGINE_DEPTH_H
#define SPILLWAY_ENGINE_DEPTH_H

#include "contrib/cli/engine/waiting.h"

typedef struct {
	const waiting_t *waiting;
	const backfill_options_t *options;

	/* The module's own */
	double marked_at;
	uint32_t mark;
	queued_t *last; /* by partition: the key of the last that is reached */
	VECTOR(entry_t *) heads;
	GHashTable *counts;
} depth_t;

void depth_init(depth_t *depth, const waiting_t *waiting,
		const backfill_options_t *options);
void depth_destroy(depth_t *depth);

/* Whether a cycle may leave any job out now. */
bool depth_is_short(const depth_t *depth);

/* No job further down in one queue is reached. SIZE_MAX if there is no limit.
 */
size_t depth_bound(const depth_t *depth);

typedef enum {
	DEPTH_REACHED,
	DEPTH_SKIPPED,
	DEPTH_BEYOND /* as are all behind it in its queue */
} reach_t;

reach_t depth_reach(depth_t *depth, const entry_t *entry, double now);

/* Call when priorities have changed the order. */
void depth_forget(depth_t *depth);

#endif
