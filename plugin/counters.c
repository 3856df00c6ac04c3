#include "plugin/counters.h"

#include <math.h>

const double hold_bounds[HOLD_BUCKETS] = { 0.001, 0.002, 0.005, 0.01,
					   0.02,  0.05,	 0.1,	INFINITY };

static slurmctld_lock_t locks_of(hold_kind_t kind)
{
	lock_level_t level = kind == HOLD_WRITE ? WRITE_LOCK : READ_LOCK;

	return (slurmctld_lock_t){ .conf = READ_LOCK,
				   .job = level,
				   .node = level,
				   .part = READ_LOCK,
				   .fed = READ_LOCK };
}

void counted_lock(counters_t *counters, hold_kind_t kind)
{
	lock_slurmctld(locks_of(kind));
	counters->locked_at = stopwatch();
}

void counted_unlock(counters_t *counters, hold_kind_t kind)
{
	double held = stopwatch() - counters->locked_at;
	int bucket = 0;

	unlock_slurmctld(locks_of(kind));
	while (held > hold_bounds[bucket])
		bucket++;
	counters->holds[kind].buckets[bucket]++;
	counters->holds[kind].seconds += held;
}
