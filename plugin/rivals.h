/*
 * Nodes are not all that a guest could take from the jobs that wait for the
 * receiver's nodes: it may share licenses and group limits with them.
 */
#ifndef SPILLWAY_RIVALS_H
#define SPILLWAY_RIVALS_H

#include "plugin/attempt.h"

/* Whether enough is left for each of them that starts before the guest ends. */
bool rivals_are_spared(attempt_t *attempt, const allocation_t *allocation);

#endif
