/*
 * Which running jobs backfill looks at when it plans each waiting one, so that
 * model/end_windows.h can tell what a guest would do to those plans. Everything
 * here needs the write locks, but for job_ends_update().
 */
#ifndef SPILLWAY_BACKFILL_TRIES_H
#define SPILLWAY_BACKFILL_TRIES_H

#include "plugin/waiter.h"

typedef struct {
	time_t end;
	uint32_t first_hold;
} job_end_t;

/* All running jobs of the cluster, in the order of their ends. */
typedef struct {
	job_end_t *items;
	size_t count, room;
	size_t holds_seen;
} job_ends_t;

/* Adds the jobs that the layout has gained since the last call. */
void job_ends_update(job_ends_t *ends, const layout_t *layout);

typedef struct tries tries_t;

/* They hold until the locks are released or the layout gains a job. */
tries_t *tries_create(const layout_t *layout, const job_ends_t *ends);
void tries_free(tries_t *tries);

/* Call in backfill's order. */
void tries_add(tries_t *tries, const waiter_t *waiter,
	       const partition_t *partition);

/* Takes out of nodes those where a guest of this limit would change a start. */
void tries_keep_harmless(tries_t *tries, time_t limit, bitstr_t *nodes);

#endif
