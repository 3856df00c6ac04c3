/* Solves a case and reads every result off its model. */
#ifndef SPILLWAY_SOLVE_MEASURE_H
#define SPILLWAY_SOLVE_MEASURE_H

#include "contrib/cli/solve/case.h"

/* The states whose probabilities are wanted. */
typedef struct {
	int first, count;
} states_t;

/* Returns false if the solver does not converge. */
bool case_measure(case_t *c, states_t states);

#endif
