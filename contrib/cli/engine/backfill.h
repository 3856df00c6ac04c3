/*
 * Slurm's backfill: a job starts ahead of its turn if it delays the planned
 * start of no job before it. A plan only ever rules more out as it grows, so it
 * is made no further than it takes to judge the jobs that might start.
 */
#ifndef SPILLWAY_ENGINE_BACKFILL_H
#define SPILLWAY_ENGINE_BACKFILL_H

#include "contrib/cli/engine/depth.h"
#include "contrib/cli/engine/fit.h"
#include "contrib/cli/engine/plan.h"

/* A job that can start, and where. */
typedef struct {
	entry_t *entry; /* NULL if it is in no queue */
	ask_t ask;
	placement_t placement;
	bool keeps_plan; /* it is known to delay no reservation */
} start_t;

typedef struct {
	/* Set by the caller, before backfill_init() */
	backfill_options_t options;
	const zones_t *zones;
	waiting_t *waiting;
	fitter_t *fitter;
	const double *speeds; /* or NULL */

	depth_t depth;
	struct backfill_zone *of_zone;
	struct backfill_partition *of_partition;
} backfill_t;

void backfill_init(backfill_t *backfill);
void backfill_destroy(backfill_t *backfill);

/* Finds the zone's first job that can start. Returns false if there is none. */
bool backfill_find(backfill_t *backfill, const zone_t *zone, double now,
		   start_t *start);

/* Backfill must hear of all that changes a zone or its queues. */
void backfill_added(backfill_t *backfill, const entry_t *entry);
void backfill_started(backfill_t *backfill, const start_t *start, double end);
void backfill_forget(backfill_t *backfill, const zone_t *zone);

/*
 * Returns whether the job had a part in the plan. Within a cycle it keeps that,
 * as in Slurm, until backfill_end_cycle(), which says whether any did.
 */
bool backfill_removing(backfill_t *backfill, const entry_t *entry,
		       bool keeps_plan);
bool backfill_end_cycle(backfill_t *backfill, const zone_t *zone);

/* For those who need the plan between two cycles, as a cycle now would make it
 */

/* Plans for one more job, and returns false if none is left. */
bool backfill_plan_more(backfill_t *backfill, const zone_t *zone, double now);

/* As far as it has been made. */
const plan_t *backfill_plan(const backfill_t *backfill, const zone_t *zone);

/* What that leaves free, without preemption. Valid until anything changes. */
opening_t backfill_opening(backfill_t *backfill, int partition, double now);

/* Whether the next cycle would start this job. */
bool backfill_would_start(backfill_t *backfill, const entry_t *entry,
			  double now);

#endif
