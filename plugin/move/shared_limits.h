/*
 * Nodes are not all that a guest could take from the jobs that wait for the
 * receiver's nodes: it may share licenses and group limits with them.
 */
#ifndef SPILLWAY_SHARED_LIMITS_H
#define SPILLWAY_SHARED_LIMITS_H

#include "plugin/move/allocation.h"
#include "plugin/move/attempt.h"

/* Whether enough is left for each of them that starts before the guest ends. */
bool shared_limits_are_spared(attempt_t *attempt,
			      const allocation_t *allocation);

#endif
