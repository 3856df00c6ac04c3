/*
 * What the thread does, and when: scan, tune, move, report. Each job is paced
 * by what it last cost, so that the plugin's share of slurmctld stays small.
 */
#ifndef SPILLWAY_ROUNDS_H
#define SPILLWAY_ROUNDS_H

#include "plugin/util.h"

typedef struct rounds rounds_t;

/* reconfigures counts slurmctld's. Returns NULL when out of memory. */
rounds_t *rounds_create(const _Atomic unsigned *reconfigures);

/* Does what is due, which is mostly nothing. */
void rounds_tick(rounds_t *rounds);

/* Saves the state and frees rounds, which may be NULL. */
void rounds_finish(rounds_t *rounds);

#endif
