/* slurmctld's locks, and how long the plugin has held them. */
#ifndef SPILLWAY_LOCKS_H
#define SPILLWAY_LOCKS_H

#include "plugin/util.h"

enum {
	HOLD_BUCKETS = 8
};

/* Upper bounds in seconds; the last is infinite. */
extern const double hold_bounds[HOLD_BUCKETS];

typedef struct {
	uint64_t buckets[HOLD_BUCKETS]; /* each hold is in one only */
	double seconds;
} hold_times_t;

typedef struct {
	hold_times_t reading, writing;
	lock_level_t level; /* NO_LOCK while none is held */
	double taken_at;
} locks_t;

/*
 * level is READ_LOCK or WRITE_LOCK, for the jobs and the nodes. The
 * configuration, the partitions and the federation are only ever read.
 */
void locks_take(locks_t *locks, lock_level_t level);
void locks_release(locks_t *locks);

/*
 * Whether to let go of the write locks now: after so many seconds, or because
 * slurmctld is stopping. Since 25.05 it unloads its accounting plugin at once
 * then, under no lock, and a report of a job would crash it.
 */
bool locks_are_due(const locks_t *locks, double seconds);

#endif
