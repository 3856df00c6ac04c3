/* Whether a guest gets no less than at home, and takes and pays no more. */
#ifndef SPILLWAY_NO_WORSE_OFF_H
#define SPILLWAY_NO_WORSE_OFF_H

#include "plugin/move/allocation.h"
#include "plugin/move/attempt.h"

bool is_no_worse_off(attempt_t *attempt, const allocation_t *allocation);

#endif
