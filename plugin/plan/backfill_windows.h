/*
 * Which running jobs backfill looks at when it plans each waiting one, so that
 * model/end_windows.h can tell what a guest would do to those plans. Everything
 * here needs the write locks, but for job_ends_update().
 */
#ifndef SPILLWAY_BACKFILL_WINDOWS_H
#define SPILLWAY_BACKFILL_WINDOWS_H

#include "plugin/plan/slurm_host.h"

typedef struct {
	time_t end;
	uint32_t first_part; /* in the node table */
} job_end_t;

/* All running jobs of the cluster, in the order of their ends. */
typedef struct {
	job_end_t *items;
	size_t count, room;
	size_t parts_seen;
} job_ends_t;

/* Adds the jobs that the layout has gained since the last call. */
void job_ends_update(job_ends_t *ends, const layout_t *layout);

typedef struct backfill_windows backfill_windows_t;

/* They are valid until the locks are released or the layout gains a job. */
backfill_windows_t *backfill_windows_create(const layout_t *layout,
					    const job_ends_t *ends);
void backfill_windows_free(backfill_windows_t *windows);

/* Call in backfill's order. */
void backfill_windows_add(backfill_windows_t *windows, const waiter_t *waiter,
			  const partition_t *partition);

/* Takes out of nodes those where a guest of this limit would change a start. */
void backfill_windows_keep_harmless(backfill_windows_t *windows, time_t limit,
				    bitstr_t *nodes);

#endif
