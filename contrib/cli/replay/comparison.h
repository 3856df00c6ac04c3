/* One trace under several policies. */
#ifndef SPILLWAY_REPLAY_COMPARISON_H
#define SPILLWAY_REPLAY_COMPARISON_H

#include "contrib/cli/replay/summary.h"

typedef struct {
	const policy_t *policy;
	summary_t *summary;
} outcome_t;

typedef struct {
	const replay_setup_t *setup;
	GArray *outcomes; /* outcome_t */
	size_t too_wide, no_partition;
	GArray *routes; /* route_result_t under spillway, or NULL */
	uint8_t *users; /* from classes_of_users() */
} comparison_t;

/* The setup must outlive it. */
comparison_t *comparison_new(const replay_setup_t *setup);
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
const summary_t *comparison_find(const comparison_t *comparison,
				 const policy_t *policy);

static inline const char *comparison_name(const comparison_t *comparison,
					  int partition)
{
	return comparison->setup->settings->partitions[partition].name;
}

#endif
