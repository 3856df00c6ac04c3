/* A replay as one HTML page, which has no script and loads nothing. */
#ifndef SPILLWAY_REPLAY_REPORT_H
#define SPILLWAY_REPLAY_REPORT_H

#include "contrib/cli/replay/report_charts.h"

typedef struct {
	const char *source; /* what was replayed */
	const char *offer;  /* from params_to_offer(), or NULL */
	const comparison_t *comparison;
	const recording_t *recording;
} report_t;

/* Leaves the file alone unless the whole page could be made. */
bool report_write(const report_t *report, const char *path, GError **error);

#endif
