/*
 * From when on each node is needed by a job that waits for it. A guest that has
 * left a node by then delays none of those jobs.
 *
 * Backfill's own plan comes first. It has gaps: it lacks fresh jobs, deep jobs
 * and all but one task of an array, it is empty during a cycle, and it is late
 * when a job has ended early. There the timeline works out the earliest
 * possible start from the running jobs' limits.
 *
 * Begin, then open each partition from the highest tier down, and add its
 * waiting jobs in the order of their priority.
 */
#ifndef SPILLWAY_TIMELINE_H
#define SPILLWAY_TIMELINE_H

#include "model/timeline/timeline_host.h"

typedef struct timeline timeline_t;

typedef struct {
	time_t now;
	time_t backfill_done; /* when the last finished cycle began */
	bool backfill_is_running;
} timeline_moment_t;

typedef struct {
	const int *nodes;
	size_t node_count;
	time_t changed; /* when its nodes, or the jobs on them, last did */
	bool is_plain;	/* requests say all about how it hands out nodes */
} timeline_partition_t;

/* Returns NULL when out of memory. The table must outlive the timeline. */
timeline_t *timeline_create(const node_table_t *table, timeline_host_t host);
void timeline_free(timeline_t *timeline);

/* Forgets all waiting jobs. */
void timeline_begin(timeline_t *timeline, timeline_moment_t moment);

/* Returns false if it has nothing free. Its jobs must not be added then. */
bool timeline_open(timeline_t *timeline, timeline_partition_t partition);

/* Keeps nodes for a job of the open partition, and fills in its plan. */
void timeline_add(timeline_t *timeline, waiter_t *waiter);

/* The time by which a guest must have left the node, or NEVER. */
time_t timeline_needed(const timeline_t *timeline, int node);

/* No later than that: the time from which a guest would be recalled. */
time_t timeline_wanted(const timeline_t *timeline, int node);

#endif
