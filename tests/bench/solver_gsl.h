/*
 * The baseline for the solver's benchmark: GSL's general root finder (hybrids)
 * on a truncated chain, for identical partitions with push and t1 <= t2.
 */
#ifndef SPILLWAY_SOLVER_GSL_H
#define SPILLWAY_SOLVER_GSL_H

#include "model/markov/station.h"

/* Each returns the mean queue, or NAN if it finds no root. */

/* The unknowns are all the state probabilities, as in the balance equations. */
double gsl_queue_by_states(const station_t *station);

/* The unknowns are just P(not low) and P(high), and the chain is summed. */
double gsl_queue_by_zones(const station_t *station);

#endif
