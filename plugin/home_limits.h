/*
 * Slurm counts a guest against the receiver's partition QOS and association
 * only. So a move needs home's to hold with the guests that have left it
 * counted too.
 */
#ifndef SPILLWAY_HOME_LIMITS_H
#define SPILLWAY_HOME_LIMITS_H

#include "plugin/attempt.h"

bool home_limits_hold(attempt_t *attempt, const allocation_t *allocation);

#endif
