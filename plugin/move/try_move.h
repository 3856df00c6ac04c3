/*
 * One try at starting one job in one receiver, or at having it queue there too.
 * It checks again all that the scan found, since Slurm has run on in between,
 * and leaves the job's record as it was unless it succeeds.
 */
#ifndef SPILLWAY_TRY_MOVE_H
#define SPILLWAY_TRY_MOVE_H

#include "plugin/move/attempt.h"
#include "plugin/move/lock_slice.h"

typedef enum {
	TRY_FOR_REAL,
	TRY_DRY,    /* whether nothing that we can check is against it */
	TRY_LASTING /* the same, were the receiver idle */
} try_depth_t;

/*
 * Returns whether it has succeeded. attempt gets the verdict and the job, which
 * is the task that moved and is valid until the slice ends.
 */
bool try_move(lock_slice_t *slice, quotes_t *quotes, const move_t *move,
	      try_depth_t depth, attempt_t *attempt);

/* When the job would start at home at the earliest, or NEVER if unknown. */
time_t try_start_at_home(lock_slice_t *slice, const move_t *move);

#endif
