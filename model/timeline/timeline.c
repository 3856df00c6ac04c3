#include "model/timeline/timeline.h"

#include <stdlib.h>

#include "model/timeline/node_claims.h"

/* How long we believe that Slurm is about to start a job, at most. */
enum {
	PATIENCE_SECONDS = 120
};

struct timeline {
	claims_t *claims;
	timeline_moment_t moment;

	/* The open partition */
	time_t changed;
	bool has_line; /* a job that has been added is left waiting */
};

timeline_t *timeline_create(const node_table_t *table, timeline_host_t host)
{
	timeline_t *timeline = calloc(1, sizeof(*timeline));

	if (timeline && (timeline->claims = claims_create(table, host)))
		return timeline;
	free(timeline);
	return NULL;
}

void timeline_free(timeline_t *timeline)
{
	if (timeline)
		claims_free(timeline->claims);
	free(timeline);
}

void timeline_begin(timeline_t *timeline, timeline_moment_t moment)
{
	timeline->moment = moment;
	claims_reset(timeline->claims, moment.now);
}

bool timeline_open(timeline_t *timeline, timeline_partition_t partition)
{
	timeline->changed = partition.changed;
	timeline->has_line = false;
	return claims_open(timeline->claims, partition.nodes,
			   partition.node_count, partition.is_plain);
}

/*
 * Our count is hopeful. Once a whole backfill cycle has passed over a job that
 * seemed to fit, Slurm knows better.
 */
static bool is_passed_over(const timeline_t *timeline, const waiter_t *waiter)
{
	time_t since = later(timeline->changed, waiter->eligible);

	if (waiter->is_new)
		return false;
	if (waiter->fits_since)
		since = earlier(since, waiter->fits_since);
	return timeline->moment.backfill_done > since ||
	       timeline->moment.now > since + PATIENCE_SECONDS;
}

/* Returns how many of its tasks Slurm is about to start. */
static uint32_t book_now(timeline_t *timeline, waiter_t *waiter)
{
	bool believed = !is_passed_over(timeline, waiter);
	uint32_t fitting = claims_book_now(timeline->claims, waiter,
					   believed ? waiter->tasks : 0);

	if (!fitting)
		waiter->fits_since = 0;
	else if (!waiter->fits_since)
		waiter->fits_since = timeline->moment.now;
	return believed ? fitting : 0;
}

static bool is_fresh(const timeline_t *timeline, const waiter_t *waiter)
{
	return waiter->is_new ||
	       waiter->eligible >= timeline->moment.backfill_done ||
	       timeline->moment.backfill_is_running;
}

/* Whether backfill's plan lacks a task that it would have or will. */
static bool needs_estimate(const timeline_t *timeline, const waiter_t *waiter,
			   uint32_t left)
{
	if (left != 1)
		return left;
	return !waiter->is_planned &&
	       (!timeline->has_line || is_fresh(timeline, waiter) ||
		waiter->backfill_start);
}

/* Returns the earliest start of the tasks that are left, or NEVER. */
static time_t claim_for_later(timeline_t *timeline, waiter_t *waiter,
			      uint32_t left)
{
	estimate_t estimate;

	if (waiter->is_preempting) {
		claims_take_wanted(timeline->claims, waiter,
				   timeline->moment.now);
		return timeline->moment.now;
	}
	if (!needs_estimate(timeline, waiter, left))
		return NEVER;
	estimate = claims_estimate(timeline->claims, waiter,
				   !timeline->has_line && waiter->tasks == 1);
	waiter->estimate = estimate.start;
	waiter->is_vague = !estimate.is_exact;
	return estimate.start;
}

void timeline_add(timeline_t *timeline, waiter_t *waiter)
{
	uint32_t fitting, left;
	time_t start;

	claims_set_recalling(timeline->claims, false);
	fitting = waiter->tasks ? book_now(timeline, waiter) : 0;
	left = waiter->tasks - fitting;
	claims_set_recalling(timeline->claims,
			     waiter->can_recall && !waiter->is_preempting);
	waiter->fitting_tasks = fitting;
	waiter->estimate = NEVER;
	waiter->is_vague = false;
	start = claim_for_later(timeline, waiter, left);
	/* Only now, since an array may show the plan of its last task. */
	if (waiter->is_planned)
		start = earlier(start, claims_follow_backfill(timeline->claims,
							      waiter));
	waiter->start =
		fitting || start == NEVER ? timeline->moment.now : start;
	timeline->has_line |= left > 0;
}

time_t timeline_needed(const timeline_t *timeline, int node)
{
	return claims_kept(timeline->claims, node);
}

time_t timeline_wanted(const timeline_t *timeline, int node)
{
	return claims_needed(timeline->claims, node);
}
