/*
 * Any number of identical stations, each with the same number of neighbours.
 * The fixed point then comes down to at most two nested equations in one
 * unknown each, so the time does not depend on how many stations there are.
 */
#ifndef SPILLWAY_IDENTICAL_H
#define SPILLWAY_IDENTICAL_H

#include "model/markov/correction.h"
#include "model/markov/network.h"

/*
 * The network's one station stands for all: its give_count is the number of
 * neighbours, and its give is not read. Slots and thresholds are whole and at
 * least 1, and the load is between 0 and 1. Returns false on failure.
 */
bool identical_solve(network_t *network);

/* For count such stations in a ring, each giving to those that follow it. */
correction_t identical_correction(const station_t *station, int count);

#endif
