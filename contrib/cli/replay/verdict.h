/* The paragraph that a replay opens with. */
#ifndef SPILLWAY_REPLAY_VERDICT_H
#define SPILLWAY_REPLAY_VERDICT_H

#include "contrib/cli/replay/comparison.h"

/* How well the policy none matches the waits that the history records. */
typedef enum {
	MATCH_UNKNOWN,
	MATCH_CLOSE,
	MATCH_IN_PART, /* in all, but not in some partition with many jobs */
	MATCH_POOR
} match_t;

match_t verdict_match(const comparison_t *comparison);
const char *match_code(match_t match);

/* Whether Spillway was replayed, and moved no job or did harm. */
bool verdict_is_nothing(const comparison_t *comparison);

/* Returns an empty text if there is nothing to say. */
char *verdict_text(const comparison_t *comparison, bool as_html);

#endif
