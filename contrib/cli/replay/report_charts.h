/* Watches replays over time, and draws what it saw. Charts are SVG text. */
#ifndef SPILLWAY_REPLAY_REPORT_CHARTS_H
#define SPILLWAY_REPLAY_REPORT_CHARTS_H

#include "contrib/cli/replay/comparison.h"

typedef enum {
	TRACK_LEVEL,
	TRACK_T1,
	TRACK_T2,
	TRACK_NEIGHBOURS,
	TRACK_PHI,
	TRACK_COUNT
} track_t;

typedef struct recording recording_t;

/* Sets the setup's sampling. The setup must outlive it. */
recording_t *recording_new(replay_setup_t *setup);
void recording_free(recording_t *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(recording_t, recording_free)

/* Call it after each replay, as comparison_add(). */
void recording_add(recording_t *recording, const replay_result_t *result);

/* These return NULL on an error, and also where there is nothing to draw. */
char *chart_waits_over_time(const recording_t *recording, GError **error);
char *chart_waits_by_partition(const comparison_t *comparison, GError **error);
char *chart_track(const recording_t *recording, size_t outcome, track_t track,
		  GError **error);

#endif
