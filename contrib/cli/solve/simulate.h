/*
 * Runs a case in the replay's engine. Identical partitions stand in a ring, so
 * their neighbours are fixed, as on a real cluster and unlike in the model.
 */
#ifndef SPILLWAY_SOLVE_SIMULATE_H
#define SPILLWAY_SOLVE_SIMULATE_H

#include "contrib/cli/solve/case.h"

/* Sets the number of jobs, which is NAN for the default, if it is enough. */
bool simulate_plan(case_t *c, double jobs, GError **error);

void simulate(case_t *c, unsigned long seed);

#endif
