/* What a guest would be allocated must pass these. They set the verdict. */
#ifndef SPILLWAY_ALLOCATION_TESTS_H
#define SPILLWAY_ALLOCATION_TESTS_H

#include "plugin/move/allocation.h"
#include "plugin/move/attempt.h"

/* Only the comparison with home, which no other job has a part in. */
bool allocation_is_no_worse(attempt_t *attempt, const allocation_t *allocation);

bool allocation_is_acceptable(attempt_t *attempt,
			      const allocation_t *allocation);

#endif
