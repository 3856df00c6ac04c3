/*
 * One try at starting one job in one receiver. It checks again all that the
 * scan found, since Slurm has run on in between, and leaves the job's record as
 * it was unless the job starts.
 */
#ifndef SPILLWAY_TRY_MOVE_H
#define SPILLWAY_TRY_MOVE_H

#include "plugin/move/attempt.h"
#include "plugin/move/lock_slice.h"

/*
 * Returns whether the job has started as a guest, or without start, whether
 * nothing that we can check is against that. attempt gets the verdict and the
 * job, which is the started task and is valid until the slice ends.
 */
bool try_move(lock_slice_t *slice, quotes_t *quotes, const move_t *move,
	      bool start, attempt_t *attempt);

#endif
