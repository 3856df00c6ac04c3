#include "contrib/cli/trace/trace.h"

#include <stdbool.h>

#include "model/access_lists.h"
#include "model/predictor.h"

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
	trace->open_jobs = g_array_new(false, false, sizeof(trace_job_t));
	trace->partitions = g_ptr_array_new_with_free_func(g_free);
	trace->needs = g_array_set_size(
		g_array_new(false, true, sizeof(trace_needs_t)), 1);
	trace->owners = g_array_set_size(
		g_array_new(false, true, sizeof(trace_owner_t)), 1);
	trace->node_lists = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(trace->node_lists, NULL);
	trace->job_names = g_hash_table_new(NULL, NULL);
	trace->job_name_texts = g_string_chunk_new(1 << 16);
	trace->warnings = g_ptr_array_new_with_free_func(g_free);
	return trace;
}

void trace_free(trace_t *trace)
{
	if (!trace)
		return;
	g_array_unref(trace->jobs);
	g_array_unref(trace->open_jobs);
	g_ptr_array_unref(trace->partitions);
	g_array_unref(trace->needs);
	g_array_unref(trace->owners);
	g_ptr_array_unref(trace->node_lists);
	g_hash_table_unref(trace->job_names);
	g_string_chunk_free(trace->job_name_texts);
	g_ptr_array_unref(trace->warnings);
	g_free(trace);
}

/* NOLINTBEGIN(performance-no-int-to-ptr): they are only keys. */
uint32_t trace_add_job_name(trace_t *trace, const char *name)
{
	uint32_t hash = name && *name ? predictor_hash(name) : 0;

	if (hash &&
	    !g_hash_table_contains(trace->job_names, GUINT_TO_POINTER(hash)))
		g_hash_table_insert(
			trace->job_names, GUINT_TO_POINTER(hash),
			g_string_chunk_insert(trace->job_name_texts, name));
	return hash;
}

const char *trace_job_name(const trace_t *trace, const trace_job_t *job)
{
	return g_hash_table_lookup(trace->job_names,
				   GUINT_TO_POINTER(job->name));
}
/* NOLINTEND(performance-no-int-to-ptr) */

bool trace_job_lists(const trace_t *trace, const trace_job_t *job,
		     const char *partition)
{
	const char *list = trace_needs(trace, job)->partitions;

	return list && words_meet(partition, list);
}
