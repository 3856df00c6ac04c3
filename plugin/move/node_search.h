/*
 * Looks for nodes on which Slurm would give the guest an allocation that passes
 * every test of one. The job must point at the receiver.
 */
#ifndef SPILLWAY_NODE_SEARCH_H
#define SPILLWAY_NODE_SEARCH_H

#include "plugin/move/allocation.h"
#include "plugin/move/attempt.h"

/* Returns false with the verdict set, or true. Free allocation either way. */
bool node_search(attempt_t *attempt, allocation_t *allocation);

#endif
