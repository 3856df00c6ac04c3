/* Searches the model for T2, then T1, then the number of neighbours. */
#ifndef SPILLWAY_TUNER_SEARCH_H
#define SPILLWAY_TUNER_SEARCH_H

#include "model/tuner_model.h"

/* Sets the members' knobs and forecasts, or on TUNER_FAILED nothing. */
tuner_status_t tuner_search(const tuner_group_t *group);

#endif
