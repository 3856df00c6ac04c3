#include "plugin/locks.h"

const double hold_bounds[HOLD_BUCKETS] = { 0.001, 0.002, 0.005, 0.01,
					   0.02,  0.05,	 0.1,	INFINITY };

static slurmctld_lock_t locks_of(lock_level_t level)
{
	return (slurmctld_lock_t){ .conf = READ_LOCK,
				   .job = level,
				   .node = level,
				   .part = READ_LOCK,
				   .fed = READ_LOCK };
}

void locks_take(locks_t *locks, lock_level_t level)
{
	lock_slurmctld(locks_of(level));
	locks->level = level;
	locks->taken_at = stopwatch();
}

void locks_release(locks_t *locks)
{
	hold_times_t *times =
		locks->level == WRITE_LOCK ? &locks->writing : &locks->reading;
	double held = stopwatch() - locks->taken_at;
	int bucket = 0;

	unlock_slurmctld(locks_of(locks->level));
	locks->level = NO_LOCK;
	while (held > hold_bounds[bucket])
		bucket++;
	times->buckets[bucket]++;
	times->seconds += held;
}

bool locks_are_due(const locks_t *locks, double seconds)
{
	return slurmctld_config.shutdown_time ||
	       stopwatch() - locks->taken_at >= seconds;
}
