/* A load that is described and not observed, as the tuner reads it. */
#ifndef SPILLWAY_TUNE_STEADY_LOAD_H
#define SPILLWAY_TUNE_STEADY_LOAD_H

#include "model/observer.h"

/* At time 0, it has long seen such jobs, with exponential run times. */
observer_t steady_load_observer(double rate, resources_t size, double mean_run);

#endif
