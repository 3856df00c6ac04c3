/* Says what a report's figures lack, given what it had to go by. */
#ifndef SPILLWAY_REPORT_CAVEATS_H
#define SPILLWAY_REPORT_CAVEATS_H

#include "contrib/cli/report/totals.h"

typedef struct {
	bool is_from_files, has_log;
	bool has_live_comments; /* of the jobs that run now */
	size_t logged_moves;
} sources_t;

/* Adds to the notes of totals. */
void caveats_add(totals_t *totals, const runs_t *runs, sources_t sources);

#endif
