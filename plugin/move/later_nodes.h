/*
 * Judges a receiver's nodes by what the job would get on each kind of them once
 * they are free. The job must point at the receiver.
 */
#ifndef SPILLWAY_LATER_NODES_H
#define SPILLWAY_LATER_NODES_H

#include "plugin/move/attempt.h"

/*
 * The nodes on which Slurm may start a job that queues there too, with the
 * verdict's start set; or NULL, with its reason set.
 */
bitstr_t *later_nodes_find(attempt_t *attempt);

/* Returns false, with the verdict set, if no node there would ever do. */
bool later_nodes_exist(attempt_t *attempt);

#endif
