/*
 * How long owners' jobs waited behind guests: they would have fitted without
 * the guests, and did not with them. The same room counts for one job at a
 * time, the oldest first.
 */
#ifndef SPILLWAY_REPORT_DELAYS_H
#define SPILLWAY_REPORT_DELAYS_H

#include "contrib/cli/report/runs.h"

/*
 * Returns the seconds within the period for each run, to be freed with
 * g_free(). owners has a flag for each partition whose jobs are of interest.
 */
double *delays_measure(const runs_t *runs, const bool *owners, period_t period);

#endif
