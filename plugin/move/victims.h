/* The running jobs that a guest could preempt in the receiver. */
#ifndef SPILLWAY_VICTIMS_H
#define SPILLWAY_VICTIMS_H

#include "plugin/move/attempt.h"

/*
 * Sets the attempt's victims, and its view, in which only those count as room.
 * The job must point at the receiver.
 */
void victims_find(attempt_t *attempt);

/* What they hold of each node. Free it with xfree(). */
resources_t *victims_by_node(const attempt_t *attempt);

#endif
