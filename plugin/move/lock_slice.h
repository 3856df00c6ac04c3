/* Holds the write locks in short slices, each with a fresh plan. */
#ifndef SPILLWAY_LOCK_SLICE_H
#define SPILLWAY_LOCK_SLICE_H

#include "plugin/locks.h"
#include "plugin/plan/plan.h"

typedef struct {
	/* Set by the caller */
	cluster_t *cluster;
	locks_t *locks;

	plan_t *plan;
	bool stale; /* the scan no longer describes the cluster */
} lock_slice_t;

/*
 * Goes on with this slice or begins the next, and returns its plan. Returns
 * NULL, with no lock held, once the scan is stale.
 */
plan_t *lock_slice_enter(lock_slice_t *slice);

/* Lets others have the locks if this slice has lasted long enough. */
void lock_slice_yield(lock_slice_t *slice);

void lock_slice_close(lock_slice_t *slice);

static inline bool lock_slice_is_open(const lock_slice_t *slice)
{
	return slice->locks->level != NO_LOCK;
}

#endif
