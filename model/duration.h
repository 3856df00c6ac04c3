/*
 * Lengths of time as admins and Slurm write them, read as seconds. Each parser
 * returns false unless the whole text is one.
 */
#ifndef SPILLWAY_DURATION_H
#define SPILLWAY_DURATION_H

#include <stdbool.h>

/* Slurm plans a job with no time limit as if it ran for a year. */
enum {
	DURATION_UNLIMITED = 365 * 86400
};

/* "90s", "5m", "2h", "1d", "0", or a clock that has a colon. */
bool duration_parse(const char *text, double *seconds);

/*
 * Slurm's forms, but for a bare number: M:S, H:M:S, D-H, D-H:M or D-H:M:S. As
 * in Slurm, a field may pass 59, so "1:99" is 159 seconds.
 */
bool duration_parse_clock(const char *text, double *seconds);

/* What follows the days in those: H, H:M or H:M:S. */
bool duration_parse_hours(const char *text, double *seconds);

#endif
