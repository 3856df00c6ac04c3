/* Prints the solved cases of a sweep. */
#ifndef SPILLWAY_SOLVE_PRINT_H
#define SPILLWAY_SOLVE_PRINT_H

#include "contrib/cli/solve/sweep.h"

/* One case in full, or else a row of headline figures for each. */
void sweep_print_text(const sweep_t *sweep);

/* A row for each case, or for each of its unequal partitions. */
void sweep_print_csv(const sweep_t *sweep);

/* One object, or an array of them if any parameter varies. */
void sweep_print_json(const sweep_t *sweep);

#endif
