#include "contrib/cli/trace/trace_file.h"

#include <string.h>

#include "contrib/cli/trace/delimited.h"
#include "contrib/cli/trace/jobcomp.h"
#include "contrib/cli/trace/sacct_json.h"
#include "contrib/cli/trace/swf.h"

static int by_submit(const void *a, const void *b)
{
	const trace_job_t *first = a, *second = b;

	return (first->submit > second->submit) -
	       (first->submit < second->submit);
}

static void sort_jobs(GArray *jobs)
{
	for (size_t i = 1; i < jobs->len; i++) {
		const trace_job_t *job = &g_array_index(jobs, trace_job_t, i);

		if (by_submit(job - 1, job) > 0) {
			g_array_sort(jobs, by_submit);
			return;
		}
	}
}

static int by_name(const void *a, const void *b)
{
	return strverscmp(*(char *const *) a, *(char *const *) b);
}

/* So that a replay does not depend on the order of the file's records. */
static void sort_partitions(const reader_t *reader)
{
	trace_t *trace = reader->trace;
	uint16_t new_index[TRACE_MAX_PARTITIONS];

	g_ptr_array_sort(trace->partitions, by_name);
	for (size_t i = 0; i < trace->partitions->len; i++) {
		const uint16_t *old_index = g_hash_table_lookup(
			reader->partitions, trace->partitions->pdata[i]);

		new_index[*old_index] = i;
	}
	for (size_t i = 0; i < trace->jobs->len; i++) {
		trace_job_t *job = &g_array_index(trace->jobs, trace_job_t, i);

		job->home = new_index[job->home];
		job->ran_in = new_index[job->ran_in];
	}
}

static void fail_without_jobs(reader_t *reader)
{
	g_autoptr(GString) reasons = g_string_new("");

	for (int i = 0; i < SKIP_REASONS; i++)
		if (reader->trace->skipped[i])
			g_string_append_printf(reasons, "%s %zu %s",
					       reasons->len ? "," : "; skipped",
					       reader->trace->skipped[i],
					       trace_skip_reasons[i].meaning);
	reader->input.line = 0;
	input_fail(&reader->input, "no finished job to replay%s", reasons->str);
}

/* Past its comments, SWF has numbers with only blanks between them. */
static bool looks_like_swf(const char *text)
{
	double number;

	while (*text == ';' || *text == '#') {
		text += strcspn(text, "\r\n");
		text += strspn(text, BLANKS);
	}
	if (!*text)
		return true;
	text = value_scan_number(text, &number);
	return text && (*text == ' ' || *text == '\t') &&
	       value_scan_number(text + strspn(text, " \t"), &number);
}

static void read_any_format(reader_t *reader)
{
	const char *start = reader->input.next;

	start += strspn(start, BLANKS);
	if (*start == '{' || *start == '[')
		sacct_json_read(reader);
	else if (g_str_has_prefix(start, "JobId="))
		jobcomp_read(reader);
	else if (!reader->columns && looks_like_swf(start))
		swf_read(reader);
	else
		delimited_read(reader);
	if (!reader->trace->jobs->len)
		fail_without_jobs(reader);
}

trace_t *trace_read(const char *path, const char *columns, GError **error)
{
	g_autoptr(trace_t) trace = trace_new();
	g_autoptr(GHashTable) partitions =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	reader_t reader = { .trace = trace,
			    .columns = columns,
			    .partitions = partitions,
			    .seen = g_hash_table_new(NULL, NULL),
			    .calendar = calendar_new() };

	if (input_open(&reader.input, path))
		read_any_format(&reader);
	input_close(&reader.input);
	g_hash_table_unref(reader.seen);
	calendar_free(reader.calendar);
	g_free(reader.cluster);
	if (reader.input.error) {
		g_propagate_error(error, reader.input.error);
		return NULL;
	}
	sort_jobs(trace->jobs);
	sort_partitions(&reader);
	return g_steal_pointer(&trace);
}
