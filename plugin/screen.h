/*
 * Keeps hopeless jobs from the rule. In deep queues nearly every job is too
 * wide or too long for every opening, and asking about each would use up the
 * pass.
 */
#ifndef SPILLWAY_SCREEN_H
#define SPILLWAY_SCREEN_H

#include "plugin/gate.h"

/* Shallow queues are not screened, so that each of their refusals is logged. */
bool screen_is_due(const balancer_t *balancer);

/* Whether the job has a chance in the receiver. May take the write locks. */
bool screen_admits(gate_t *gate, const entry_t *entry, int receiver);

/*
 * Pins, for this pass, the jobs that have had their turn in this sweep and, if
 * deep, those that have no chance anywhere.
 */
void screen_queues(balancer_t *balancer, uint16_t sweep, bool deep);

#endif
