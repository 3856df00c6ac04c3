/* Whether a guest would be as well off as at home, and no dearer. */
#ifndef SPILLWAY_PARITY_H
#define SPILLWAY_PARITY_H

#include "plugin/attempt.h"

/* Compares CPUs, memory, billing and the risk of preemption. */
bool parity_holds(attempt_t *attempt);

/* What the size of one of the receiver's nodes has against it, if anything. */
reason_t parity_of_node(const attempt_t *attempt, const node_t *node);

/* Slurm's own test of this writes to the log when it fails. */
bool parity_admits_qos(const part_record_t *partition, uint32_t qos_id);

#endif
