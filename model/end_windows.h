/*
 * How Slurm's backfill finds a waiting job's start, and whether one more
 * running job would change the answer.
 *
 * The select plugin does not try the job after each end. It ends the running
 * jobs in batches, over windows that grow from the earliest end, and gives the
 * last end of the first batch after which the job fits. So a guest that is long
 * gone by then, or that is on other nodes, can still put a start off by
 * shifting the windows or by joining a batch.
 */
#ifndef SPILLWAY_END_WINDOWS_H
#define SPILLWAY_END_WINDOWS_H

#include <stdbool.h>
#include <stddef.h>
#include <time.h>

/* A running job on the nodes that backfill considers for the waiting one. */
typedef struct {
	time_t end;
	time_t next; /* the following end in the whole cluster, or 0 */
	bool is_guest;
} ending_t;

/* A start that backfill has planned on those nodes. */
typedef struct {
	time_t start;
	bool has_followers; /* whose own plans rest on this one */
} planned_t;

typedef struct {
	const ending_t *endings; /* in order */
	size_t ending_count;
	const planned_t *starts; /* in order */
	size_t start_count;
	time_t step; /* bf_window_linear, or 0 for windows that double */
} windows_t;

/*
 * Whether a guest would leave each start as it is. counts says whether the
 * guest is on any of the nodes. A start that could come forward counts as
 * changed if it has followers.
 *
 * Slurm never tells apart ends within its first window of 30 s, and plans in
 * whole minutes. So a guest may end that long after the last of the owners'
 * jobs.
 */
bool windows_stay(const windows_t *windows, ending_t guest, bool counts);

#endif
