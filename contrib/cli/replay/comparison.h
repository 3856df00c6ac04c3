/* One trace under several policies, as tables and as JSON. */
#ifndef SPILLWAY_REPLAY_COMPARISON_H
#define SPILLWAY_REPLAY_COMPARISON_H

#include "contrib/cli/replay/sizes.h"
#include "contrib/cli/replay/summary.h"
#include "contrib/cli/table.h"

typedef struct {
	const policy_t *policy;
	summary_t *summary;
} outcome_t;

typedef struct {
	const replay_setup_t *setup;
	const sizes_t *sizes;
	GArray *outcomes; /* outcome_t */
	size_t too_wide;
} comparison_t;

/* Both arguments must outlive it. */
comparison_t *comparison_new(const replay_setup_t *setup, const sizes_t *sizes);
void comparison_free(comparison_t *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(comparison_t, comparison_free)

/* Keeps the result's figures, and not the result. */
void comparison_add(comparison_t *comparison, const replay_result_t *result);

static inline const outcome_t *comparison_at(const comparison_t *comparison,
					     size_t index)
{
	return &g_array_index(comparison->outcomes, outcome_t, index);
}

/* Returns NULL if the policy was not replayed. */
const outcome_t *comparison_find(const comparison_t *comparison,
				 const policy_t *policy);

/* Lines that say how many jobs were replayed, and which were not. */
char *comparison_notes(const comparison_t *comparison);

table_t *comparison_sizes(const comparison_t *comparison);
table_t *comparison_policies(const comparison_t *comparison);

/* The added wait is over that under the policy none, if that was replayed. */
table_t *comparison_partitions(const comparison_t *comparison, size_t outcome);

void comparison_print(const comparison_t *comparison, FILE *out);
json_object *comparison_to_json(const comparison_t *comparison);

#endif
