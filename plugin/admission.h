/*
 * Whether Slurm's access rules and limits admit a job. select_nodes() checks
 * only some of them, since it trusts what was checked at submission.
 */
#ifndef SPILLWAY_ADMISSION_H
#define SPILLWAY_ADMISSION_H

#include "plugin/attempt.h"

/* Whether only a lack of room keeps the job from starting at home. */
bool admission_at_home(attempt_t *attempt);

/* Points the record at the receiver, with the time and memory of home. */
bool admission_as_guest(attempt_t *attempt);

/* Refuses, naming the limit as squeue would. */
bool admission_refuse_limit(attempt_t *attempt, reason_t reason,
			    uint32_t state_reason);

#endif
