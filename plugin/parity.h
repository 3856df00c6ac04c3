/* Whether a guest would get no less than at home, take no more, and pay no
 * more. */
#ifndef SPILLWAY_PARITY_H
#define SPILLWAY_PARITY_H

#include "plugin/attempt.h"

bool parity_holds(attempt_t *attempt, const allocation_t *allocation);

#endif
