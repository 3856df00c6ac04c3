/* A report as a page, for a reader who knows neither Slurm nor Spillway. */
#ifndef SPILLWAY_REPORT_LETTER_H
#define SPILLWAY_REPORT_LETTER_H

#include "contrib/cli/report/totals.h"

bool letter_write(const totals_t *totals, const char *path, GError **error);

#endif
