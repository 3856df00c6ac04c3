/*
 * How much sooner guests started than they could have at home. Home could have
 * started one as soon as it started any job that had waited no longer, or had
 * room for it that its oldest job was not waiting for.
 */
#ifndef SPILLWAY_REPORT_GAINS_H
#define SPILLWAY_REPORT_GAINS_H

#include "contrib/cli/report/runs.h"

/*
 * Returns the seconds for each run, to be freed with g_free(). They are 0 but
 * for guests that started in the period. One that was cut off gains nothing,
 * and loses the time for which it could have been running at home.
 */
double *gains_measure(const runs_t *runs, period_t period);

#endif
