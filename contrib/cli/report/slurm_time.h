/* Points in time, as people give them to sacct's --starttime. */
#ifndef SPILLWAY_REPORT_SLURM_TIME_H
#define SPILLWAY_REPORT_SLURM_TIME_H

#include <glib.h>
#include <stdbool.h>

/*
 * Returns false unless the whole text is a time. What it leaves out is taken
 * from now, which also gives the zone. A month that is yet to come is last
 * year's.
 */
bool slurm_time_parse(const char *text, GDateTime *now, double *seconds);

/* In the local zone, as sacct prints it. Free with g_free(). */
char *slurm_time_format(double seconds);

#endif
