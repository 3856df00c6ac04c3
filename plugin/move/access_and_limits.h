/*
 * Whether Slurm's access rules and limits admit a job. select_nodes() checks
 * only some of them, since it trusts what was checked at submission.
 */
#ifndef SPILLWAY_ACCESS_AND_LIMITS_H
#define SPILLWAY_ACCESS_AND_LIMITS_H

#include "plugin/move/allocation.h"
#include "plugin/move/attempt.h"

/* Whether only a lack of room keeps the job from starting at home. */
bool is_admitted_at_home(attempt_t *attempt);

/* Points the record at the receiver, on the terms of home. */
bool is_admitted_as_guest(attempt_t *attempt);

/* Whether the limits in the receiver admit what the guest would get. */
bool limits_admit_allocation(attempt_t *attempt,
			     const allocation_t *allocation);

#endif
