#include "contrib/cli/trace/trace.h"

#include <stdbool.h>

const trace_reason_t trace_skip_reasons[SKIP_REASONS] = {
	[SKIP_STEP] = { "steps", "job steps" },
	[SKIP_UNFINISHED] = { "unfinished", "unfinished" },
	[SKIP_NEVER_RAN] = { "never_ran", "never ran" },
	[SKIP_INCOMPLETE] = { "incomplete",
			      "with no recorded size, times or partition" },
	[SKIP_DUPLICATE] = { "duplicates", "listed twice" },
};

trace_t *trace_new(void)
{
	trace_t *trace = g_new0(trace_t, 1);

	trace->jobs = g_array_new(false, false, sizeof(trace_job_t));
	trace->partitions = g_ptr_array_new_with_free_func(g_free);
	trace->needs = g_array_set_size(
		g_array_new(false, true, sizeof(trace_needs_t)), 1);
	trace->owners = g_array_set_size(
		g_array_new(false, true, sizeof(trace_owner_t)), 1);
	trace->node_lists = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(trace->node_lists, NULL);
	trace->warnings = g_ptr_array_new_with_free_func(g_free);
	return trace;
}

void trace_free(trace_t *trace)
{
	if (!trace)
		return;
	g_array_unref(trace->jobs);
	g_ptr_array_unref(trace->partitions);
	g_array_unref(trace->needs);
	g_array_unref(trace->owners);
	g_ptr_array_unref(trace->node_lists);
	g_ptr_array_unref(trace->warnings);
	g_free(trace);
}
