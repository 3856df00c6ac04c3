#include "contrib/cli/engine/result.h"

#include <math.h>

replay_result_t *replay_result_new(const trace_t *trace, const policy_t *policy)
{
	replay_result_t *result = g_new0(replay_result_t, 1);
	size_t count = trace->jobs->len;

	result->policy = policy;
	result->start = g_new(double, count);
	result->partition = g_new(uint16_t, count);
	if (policy->predicts)
		result->predicted = g_new0(float, count);
	for (size_t i = 0; i < count; i++) {
		result->start[i] = NAN;
		result->partition[i] =
			g_array_index(trace->jobs, trace_job_t, i).home;
	}
	return result;
}

void replay_result_free(replay_result_t *result)
{
	if (!result)
		return;
	g_free(result->start);
	g_free(result->partition);
	g_free(result->predicted);
	g_free(result->extra_run);
	if (result->routes)
		g_array_unref(result->routes);
	g_free(result);
}
