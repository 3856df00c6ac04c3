/*
 * Slurm counts a guest against the receiver's partition QOS and association
 * only. So a move needs home's to hold with the guests that have left it
 * counted too.
 */
#ifndef SPILLWAY_HOME_LIMITS_H
#define SPILLWAY_HOME_LIMITS_H

#include "plugin/move/allocation.h"
#include "plugin/move/attempt.h"

bool home_limits_allow(attempt_t *attempt, const allocation_t *allocation);

#endif
