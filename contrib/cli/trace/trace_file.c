#include "contrib/cli/trace/trace_file.h"

#include <string.h>

#include "contrib/cli/command.h"
#include "contrib/cli/table.h"
#include "contrib/cli/trace/delimited.h"
#include "contrib/cli/trace/jobcomp.h"
#include "contrib/cli/trace/pasted.h"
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

static void renumber_partitions(GArray *jobs, const uint16_t *new_index)
{
	for (size_t i = 0; i < jobs->len; i++) {
		trace_job_t *job = &g_array_index(jobs, trace_job_t, i);

		job->home = new_index[job->home];
		job->ran_in = new_index[job->ran_in];
	}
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
	renumber_partitions(trace->jobs, new_index);
	renumber_partitions(trace->open_jobs, new_index);
}

static char *describe_files(const char *const *paths)
{
	g_autoptr(GString) names = g_string_new("");

	for (; *paths; paths++)
		g_string_append_printf(names, "%s%s", names->len ? ", " : "",
				       strcmp(*paths, "-") ? *paths
							   : "standard input");
	return table_harmless(names->str);
}

static bool check_has_jobs(const trace_t *trace, const char *const *paths,
			   GError **error)
{
	g_autoptr(GString) reasons = g_string_new("");
	g_autofree char *files = describe_files(paths);

	for (int i = 0; i < SKIP_REASONS; i++)
		if (trace->skipped[i])
			g_string_append_printf(reasons, "%s %zu %s",
					       reasons->len ? "," : "; skipped",
					       trace->skipped[i],
					       trace_skip_reasons[i].meaning);
	return trace->jobs->len ||
	       REFUSE(error, "%s: no finished job to replay%s", files,
		      reasons->str);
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
	const char *start;

	if (!reader->columns)
		pasted_skip_commands(&reader->input);
	start = reader->input.next + strspn(reader->input.next, BLANKS);
	if (*start == '{' || *start == '[')
		sacct_json_read(reader);
	else if (g_str_has_prefix(start, JOBCOMP_START))
		jobcomp_read(reader);
	else if (!reader->columns && looks_like_swf(start))
		swf_read(reader);
	else
		delimited_read(reader);
}

/* It is the cause of any other error, such as too many partitions. */
static void check_queue_column(reader_t *reader)
{
	if (!queue_column_holds_waits(&reader->queue))
		return;
	g_clear_error(&reader->input.error);
	reader->input.line = reader->queue.line_of_most;
	input_fail(&reader->input,
		   "the column queue is the time from submit to start, not a "
		   "partition; add a column Partition");
}

static void read_file(reader_t *reader)
{
	if (!reader->overlap && reader->input.file.member)
		reader->overlap = overlap_new();
	if (reader->overlap)
		overlap_begin_file(reader->overlap, reader->input.name);
	g_hash_table_remove_all(reader->seen);
	reader->queue = (queue_column_t){ 0 };
	reader->last_plain_id = 0;
	read_any_format(reader);
	check_queue_column(reader);
}

static bool read_paths(reader_t *reader, const char *const *paths,
		       GError **error)
{
	for (; *paths; paths++) {
		input_open(&reader->input, *paths);
		while (input_next_file(&reader->input))
			read_file(reader);
		input_close(&reader->input);
		if (reader->input.error) {
			g_propagate_error(error, reader->input.error);
			return false;
		}
	}
	return !reader->overlap ||
	       overlap_remove(reader->overlap, reader->trace, error);
}

static trace_t *read_trace(const char *const *paths, const char *columns,
			   open_jobs_t *open_jobs, GError **error)
{
	g_autoptr(trace_t) trace = trace_new();
	g_autoptr(GHashTable) partitions =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	reader_t reader = { .trace = trace,
			    .columns = columns,
			    .partitions = partitions,
			    .open_jobs = open_jobs,
			    .seen = g_hash_table_new(NULL, NULL),
			    .user_aliases = g_hash_table_new(NULL, NULL),
			    .catalog = catalog_new(trace),
			    .calendar = calendar_new(),
			    .overlap = paths[1] ? overlap_new() : NULL };
	bool is_read = read_paths(&reader, paths, error);

	jobcomp_unify_users(&reader);
	g_hash_table_unref(reader.user_aliases);
	g_hash_table_unref(reader.seen);
	catalog_free(reader.catalog);
	calendar_free(reader.calendar);
	g_free(reader.cluster);
	overlap_free(reader.overlap);
	if (!is_read || (!open_jobs && !check_has_jobs(trace, paths, error)))
		return NULL;
	if (open_jobs)
		open_jobs_hand_over(open_jobs, trace);
	sort_jobs(trace->jobs);
	sort_partitions(&reader);
	return g_steal_pointer(&trace);
}

trace_t *trace_read(const char *const *paths, const char *columns,
		    GError **error)
{
	return read_trace(paths, columns, NULL, error);
}

trace_t *trace_read_all(const char *const *paths, const char *columns,
			GError **error)
{
	open_jobs_t *open_jobs = open_jobs_new();
	trace_t *trace = read_trace(paths, columns, open_jobs, error);

	open_jobs_free(open_jobs);
	return trace;
}
