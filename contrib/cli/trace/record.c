#include "contrib/cli/trace/record.h"

#include <math.h>
#include <string.h>

#include "contrib/cli/trace/details.h"
#include "contrib/cli/trace/job_id.h"
#include "model/comment.h"
#include "model/predictor.h"

typedef enum {
	VALUE_TEXT = 0, /* every field that is not listed below */
	VALUE_NUMBER,
	VALUE_TIME,
	VALUE_DURATION,
	VALUE_LIMIT /* a duration, or UNLIMITED */
} value_kind_t;

static const value_kind_t value_kinds[FIELD_COUNT] = {
	[FIELD_CPUS] = VALUE_NUMBER,   [FIELD_REQUESTED_CPUS] = VALUE_NUMBER,
	[FIELD_SUBMIT] = VALUE_TIME,   [FIELD_ELIGIBLE] = VALUE_TIME,
	[FIELD_START] = VALUE_TIME,    [FIELD_END] = VALUE_TIME,
	[FIELD_WAIT] = VALUE_DURATION, [FIELD_ELAPSED] = VALUE_DURATION,
	[FIELD_LIMIT] = VALUE_LIMIT,   [FIELD_LIMIT_SECONDS] = VALUE_LIMIT,
};

/* A record with its numbers read. One that is missing is negative. */
typedef struct {
	const char *const *text;
	double number[FIELD_FIRST_DETAIL];
	tres_list_t allocated, requested;
} parsed_t;

/* A history in seconds starts near 0 or in our times, not on day 45428.33. */
static bool is_spreadsheet_day(const reader_t *reader, double time)
{
	return !reader->trace->jobs->len && time > 36000 && time < 73000 &&
	       time != (int) time;
}

/* Returns NULL, or what the text should have been. */
static const char *parse_value(reader_t *reader, field_t field,
			       const char *text, double *number)
{
	value_kind_t kind = value_kinds[field];

	if (kind == VALUE_NUMBER)
		return value_number(text, number) ? NULL : "a number";
	if (kind == VALUE_TIME)
		return value_time(reader->calendar, text, number) &&
				       !is_spreadsheet_day(reader, *number)
			       ? NULL
			       : "a time such as 2024-05-16T08:30:00, or "
				 "seconds since 1970";
	if (kind == VALUE_LIMIT && (!g_ascii_strcasecmp(text, "UNLIMITED") ||
				    !g_ascii_strcasecmp(text, "INFINITE"))) {
		*number = INFINITY;
		return NULL;
	}
	return value_duration(text, field == FIELD_LIMIT ? 60 : 1, number)
		       ? NULL
		       : "a length of time such as 1-12:30:00";
}

bool record_can_read(reader_t *reader, field_t field, const char *text)
{
	double number;

	return value_kinds[field] == VALUE_TEXT || value_is_missing(text) ||
	       !parse_value(reader, field, text, &number);
}

static bool parse_numbers(reader_t *reader, parsed_t *job)
{
	for (field_t field = 0; field < FIELD_FIRST_DETAIL; field++) {
		const char *text = job->text[field], *expected;

		job->number[field] = -1;
		if (!text || value_kinds[field] == VALUE_TEXT ||
		    value_is_missing(text))
			continue;
		expected =
			parse_value(reader, field, text, &job->number[field]);
		if (expected)
			return input_fail(
				&reader->input, "%s is '%.40s', not %s",
				record_field_name(field), text, expected);
	}
	/* Slurm stores "never" as 0, but a made-up history may start at 0. */
	for (field_t field = 0; field < FIELD_FIRST_DETAIL; field++)
		if (value_kinds[field] == VALUE_TIME && !job->number[field] &&
		    job->number[FIELD_SUBMIT])
			job->number[field] = -1;
	return true;
}

static bool cpus_from_tres(reader_t *reader, const parsed_t *job, field_t field,
			   double *cpus)
{
	if (*cpus > 0)
		return true;
	*cpus = field == FIELD_TRES ? job->allocated.cpus : job->requested.cpus;
	return !isnan(*cpus) ||
	       input_fail(&reader->input,
			  "%s is '%.40s', not a list such as cpu=8,mem=4G or "
			  "1=8,2=4096",
			  record_field_name(field), job->text[field]);
}

/* What a job was given goes before what it asked for. */
static bool set_cpus(reader_t *reader, const parsed_t *job, double *cpus)
{
	*cpus = job->number[FIELD_CPUS];
	if (!cpus_from_tres(reader, job, FIELD_TRES, cpus))
		return false;
	if (*cpus <= 0)
		*cpus = job->number[FIELD_REQUESTED_CPUS];
	return cpus_from_tres(reader, job, FIELD_REQUESTED_TRES, cpus);
}

/* Elapsed leaves out suspensions, and a change of the clocks. */
static double job_run(const parsed_t *job)
{
	const double *at = job->number;

	if (at[FIELD_ELAPSED] >= 0)
		return at[FIELD_ELAPSED];
	if (at[FIELD_START] < 0 || at[FIELD_END] < 0)
		return -1;
	return at[FIELD_END] - at[FIELD_START];
}

/* Compares the first word only, as in "CANCELLED by 1001". */
static bool state_is(const parsed_t *job, const char *name, const char *code)
{
	const char *state = job->text[FIELD_STATE];

	return state && g_ascii_toupper(*state) == *name &&
	       (!g_ascii_strncasecmp(state, name, strlen(name)) ||
		!strcmp(state, code));
}

/*
 * "12.0" is a step, or job 12 as a data frame writes it. A step has no
 * partition, or else it follows its job, "12".
 */
static bool is_step(reader_t *reader, const record_t *record)
{
	const char *id = record->text[FIELD_ID] ? record->text[FIELD_ID]
						: record->text[FIELD_RAW_ID];

	if (!id)
		return false;
	if (!strchr(id, '.')) {
		reader->last_plain_id = job_id_number(id) + 1;
		return false;
	}
	return !job_id_is_whole(id) ||
	       value_is_missing(record->text[FIELD_PARTITION]) ||
	       reader->last_plain_id == job_id_number(id) + 1;
}

static bool is_unfinished(const parsed_t *job, double run)
{
	bool has_ended = job->number[FIELD_END] >= 0;

	/* jobcomp logs a run that ended in a requeue as PENDING. */
	if (state_is(job, "PENDING", "PD"))
		return !has_ended || run <= 0;
	if (state_is(job, "RUNNING", "R") || state_is(job, "SUSPENDED", "S"))
		return true;
	return job->text[FIELD_END] && !has_ended &&
	       !state_is(job, "CANCELLED", "CA") &&
	       !state_is(job, "COMPLETED", "CD");
}

/* Some releases give a job that was cancelled in the queue a start time. */
static bool never_ran(const parsed_t *job, double run)
{
	const char *nodes = job->text[FIELD_NODES];

	if (run > 0)
		return false;
	if (job->text[FIELD_START] && job->number[FIELD_START] < 0)
		return true;
	if (job->number[FIELD_CPUS] == 0)
		return true;
	if (nodes && *nodes)
		return value_is_missing(nodes);
	return state_is(job, "CANCELLED", "CA") ||
	       state_is(job, "DEADLINE", "DL") ||
	       state_is(job, "REVOKED", "RV");
}

static run_state_t how_it_ended(const parsed_t *job)
{
	if (state_is(job, "PREEMPTED", "PR"))
		return RUN_PREEMPTED;
	return state_is(job, "REQUEUED", "RQ") || state_is(job, "PENDING", "PD")
		       ? RUN_REQUEUED
		       : RUN_ENDED;
}

static run_state_t run_state(const parsed_t *job, double run)
{
	if (is_unfinished(job, run))
		return job->number[FIELD_START] < 0 ||
				       state_is(job, "PENDING", "PD")
			       ? RUN_PENDING
			       : RUN_GOES_ON;
	return never_ran(job, run) ? RUN_WITHDRAWN : how_it_ended(job);
}

/* Returns false for a job that has neither run nor waited, being held. */
static bool set_open_times(const parsed_t *job, finished_job_t *open)
{
	const double *at = job->number;

	open->run = MAX(open->run, 0);
	if (open->state == RUN_GOES_ON)
		return true;
	open->submit = MAX(at[FIELD_SUBMIT], at[FIELD_ELIGIBLE]);
	open->held = at[FIELD_SUBMIT] < 0 ? 0 : open->submit - at[FIELD_SUBMIT];
	open->run = 0;
	open->wait = open->state == RUN_WITHDRAWN
			     ? MAX(at[FIELD_END] - open->submit, 0)
			     : -1;
	return !job->text[FIELD_ELIGIBLE] || at[FIELD_ELIGIBLE] >= 0;
}

static void set_times(const parsed_t *job, finished_job_t *finished)
{
	const double *at = job->number;
	double start = at[FIELD_START];

	finished->submit = MAX(at[FIELD_SUBMIT], at[FIELD_ELIGIBLE]);
	finished->limit = MAX(at[FIELD_LIMIT], at[FIELD_LIMIT_SECONDS]);
	finished->wait = at[FIELD_WAIT];
	if (start < 0 && at[FIELD_END] >= finished->run)
		start = at[FIELD_END] - finished->run;
	/* A requeue moves Eligible past the start of the run that it ended. */
	if (start >= 0 && finished->submit > start)
		finished->submit = at[FIELD_SUBMIT] >= 0
					   ? MIN(at[FIELD_SUBMIT], start)
					   : start;
	if (start >= 0)
		finished->wait = start - finished->submit;
	if (at[FIELD_SUBMIT] >= 0)
		finished->held = MAX(finished->submit - at[FIELD_SUBMIT], 0);
}

static uint32_t hash_or_zero(const char *text)
{
	return text && *text ? predictor_hash(text) : 0;
}

static void set_identity(const reader_t *reader, const parsed_t *job,
			 finished_job_t *finished)
{
	const char *const *text = job->text;

	finished->user = hash_or_zero(text[FIELD_USER]);
	finished->name = trace_add_job_name(reader->trace, text[FIELD_NAME]);
	finished->id = reader->input.line;
	job_id_read(text[FIELD_ID], finished);
	job_id_read_raw(text[FIELD_RAW_ID], finished);
	job_id_read_array(text[FIELD_ARRAY], text[FIELD_TASK], finished);
}

/* Two clusters often both have a "batch", which must not become one. */
static bool check_cluster(reader_t *reader, const char *cluster)
{
	if (!cluster || !g_strcmp0(cluster, reader->cluster) ||
	    value_is_missing(cluster))
		return true;
	if (reader->cluster)
		return input_fail(&reader->input,
				  "jobs of two clusters, %.40s and %.40s; "
				  "export one at a time (sacct -M)",
				  reader->cluster, cluster);
	reader->cluster = g_strdup(cluster);
	return true;
}

/* Exports of adjoining periods both hold the jobs that span the boundary. */
static bool seen_before(reader_t *reader, const record_t *record,
			const finished_job_t *job)
{
	const uint64_t parts[] = { job->id, job->submit, job->wait + 1,
				   job->names.label };
	uint64_t print = 0;

	if (record->loose_ids)
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		print = overlap_mix(print, parts[i]);
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only a key. */
	return !g_hash_table_add(reader->seen, GSIZE_TO_POINTER(print));
}

/* Release 0.1.0 left a % in a name as it was. */
char *record_marked_home(const char *comment)
{
	size_t length;
	const char *name = comment_find(comment, MARKER_PREFIX, &length);
	char *home =
		name ? g_uri_unescape_segment(name, name + length, NULL) : NULL;

	return home || !name ? home : g_strndup(name, length);
}

/* Of a list of partitions, Slurm puts first the one that started the job. */
static bool add_finished(reader_t *reader, const record_t *record,
			 const parsed_t *parsed, finished_job_t *job)
{
	const char *partition = record->text[FIELD_PARTITION];
	g_autofree char *ran_in = g_strndup(partition, strcspn(partition, ","));
	g_autofree char *home = record_marked_home(record->text[FIELD_COMMENT]);

	if (job->submit < 0 || job->run < 0 || job->cpus <= 0 || !*ran_in)
		return reader_skip(reader, SKIP_INCOMPLETE);
	if (!reader_check(reader, job) ||
	    !check_cluster(reader, record->text[FIELD_CLUSTER]))
		return false;
	if (job->state < RUN_PENDING && seen_before(reader, record, job))
		return reader_skip(reader, SKIP_DUPLICATE);
	if (reader->queue.is_partition)
		queue_column_note(&reader->queue, partition,
				  job->wait < 0 ? -1 : job->wait + job->held,
				  reader->input.line);
	details_read(reader, record, &parsed->allocated, &parsed->requested,
		     job);
	job->ran_in = ran_in;
	job->home = home && *home ? home : NULL;
	return reader_add(reader, job);
}

static bool skip_open(reader_t *reader, const finished_job_t *job)
{
	return reader_skip(reader, job->state == RUN_WITHDRAWN
					   ? SKIP_NEVER_RAN
					   : SKIP_UNFINISHED);
}

bool record_add(reader_t *reader, const record_t *record)
{
	parsed_t job = { .text = record->text };
	finished_job_t finished = { 0 };

	if (is_step(reader, record))
		return reader_skip(reader, SKIP_STEP);
	if (!parse_numbers(reader, &job))
		return false;
	if (job.number[FIELD_SUBMIT] < 0 && job.number[FIELD_ELIGIBLE] < 0 &&
	    !*record->text[FIELD_PARTITION])
		return reader_skip(reader, SKIP_INCOMPLETE);
	finished.run = job_run(&job);
	finished.state = run_state(&job, finished.run);
	if (finished.state >= RUN_PENDING && !reader->open_jobs)
		return skip_open(reader, &finished);
	job.allocated = tres_parse(record->text[FIELD_TRES],
				   record->is_cut[FIELD_TRES]);
	job.requested = tres_parse(record->text[FIELD_REQUESTED_TRES],
				   record->is_cut[FIELD_REQUESTED_TRES]);
	if (!set_cpus(reader, &job, &finished.cpus))
		return false;
	finished.billing = job.allocated.billing;
	set_times(&job, &finished);
	if (finished.state >= RUN_PENDING && !set_open_times(&job, &finished))
		return skip_open(reader, &finished);
	set_identity(reader, &job, &finished);
	return add_finished(reader, record, &job, &finished);
}
