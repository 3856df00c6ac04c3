/*
 * A GPU is of no use without CPUs and memory, so a guest that cannot be
 * preempted leaves each idle one its part of the node.
 */
#ifndef SPILLWAY_IDLE_GPUS_H
#define SPILLWAY_IDLE_GPUS_H

#include "plugin/move/allocation.h"
#include "plugin/move/attempt.h"

/* What is free on a node for a guest that takes so many of its GPUs. */
resources_t idle_gpus_leave(const attempt_t *attempt, int node, double gpus);

bool idle_gpus_are_spared(attempt_t *attempt, const allocation_t *allocation);

#endif
