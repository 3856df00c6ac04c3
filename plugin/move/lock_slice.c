#include "plugin/move/lock_slice.h"

#include <unistd.h>

static const double SLICE_SECONDS = 0.01;
enum {
	PAUSE_MICROSECONDS = 250
};

static void begin_slice(lock_slice_t *slice)
{
	if (!slice->plan)
		slice->plan = plan_create(slice->cluster);
	locks_take(slice->locks, WRITE_LOCK);
	slice->stale = slurmctld_config.shutdown_time ||
		       !cluster_attach(slice->cluster) ||
		       cluster_has_lost_nodes(slice->cluster) ||
		       !plan_begin(slice->plan);
	if (slice->stale)
		locks_release(slice->locks);
}

plan_t *lock_slice_enter(lock_slice_t *slice)
{
	lock_slice_yield(slice);
	if (!lock_slice_is_open(slice) && !slice->stale)
		begin_slice(slice);
	return slice->stale ? NULL : slice->plan;
}

void lock_slice_yield(lock_slice_t *slice)
{
	if (!lock_slice_is_open(slice) ||
	    !locks_are_due(slice->locks, SLICE_SECONDS))
		return;
	locks_release(slice->locks);
	usleep(PAUSE_MICROSECONDS);
}

void lock_slice_close(lock_slice_t *slice)
{
	if (lock_slice_is_open(slice))
		locks_release(slice->locks);
	plan_free(slice->plan);
	slice->plan = NULL;
}
