#include "contrib/cli/replay/comparison.h"

comparison_t *comparison_new(const replay_setup_t *setup)
{
	comparison_t *comparison = g_new0(comparison_t, 1);

	comparison->setup = setup;
	comparison->outcomes = g_array_new(false, false, sizeof(outcome_t));
	comparison->users = classes_of_users(setup->trace);
	return comparison;
}

void comparison_free(comparison_t *comparison)
{
	if (!comparison)
		return;
	for (size_t i = 0; i < comparison->outcomes->len; i++)
		g_free(comparison_at(comparison, i)->summary);
	g_array_unref(comparison->outcomes);
	if (comparison->routes)
		g_array_unref(comparison->routes);
	g_free(comparison->users);
	g_free(comparison);
}

void comparison_add(comparison_t *comparison, const replay_result_t *result)
{
	outcome_t outcome = { result->policy,
			      summary_new(comparison->setup, result,
					  comparison->users) };

	g_array_append_val(comparison->outcomes, outcome);
	comparison->too_wide = result->too_wide;
	comparison->no_partition = result->no_partition;
	if (result->routes && !comparison->routes)
		comparison->routes = g_array_ref(result->routes);
}

const summary_t *comparison_find(const comparison_t *comparison,
				 const policy_t *policy)
{
	for (size_t i = 0; i < comparison->outcomes->len; i++)
		if (comparison_at(comparison, i)->policy == policy)
			return comparison_at(comparison, i)->summary;
	return NULL;
}
