/*
 * The way from a move that the rule wants to an attempt on the live job. It
 * holds the write locks in short slices, and checks again all that the scan
 * found, since Slurm has run on in between.
 */
#ifndef SPILLWAY_GATE_H
#define SPILLWAY_GATE_H

#include "plugin/attempt.h"

typedef struct {
	balancer_t *balancer;
	const _Atomic unsigned *configuration;
	plan_t *plan;
	bool locked;
	bool stale; /* the scan no longer describes the cluster */
} gate_t;

/*
 * Takes the locks if need be, and tries the move as attempt_move() does. The
 * verdict and the job are left in attempt; the job is valid until the next
 * call.
 */
bool gate_try(gate_t *gate, const move_t *move, bool start, attempt_t *attempt);

/* The time by which any guest must have left the receiver. Takes the locks. */
time_t gate_hole_end(gate_t *gate, int receiver);

/* Lets others have the locks if this slice has lasted long enough. */
void gate_yield(gate_t *gate);

void gate_close(gate_t *gate);

#endif
