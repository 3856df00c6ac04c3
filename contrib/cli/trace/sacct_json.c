#include "contrib/cli/trace/sacct_json.h"

#include <json.h>
#include <string.h>

#include "contrib/cli/trace/pasted.h"
#include "contrib/cli/trace/record.h"

/* Slurm's marks for a 32-bit number that is unset or infinite. */
#define SLURM_NO_VAL 0xfffffffe
#define SLURM_INFINITE 0xffffffff

static const struct {
	const char *outer, *inner;
} paths[FIELD_COUNT] = {
	[FIELD_ID] = { "job_id", NULL },
	[FIELD_ARRAY] = { "array", "job_id" },
	[FIELD_TASK] = { "array", "task_id" },
	[FIELD_CLUSTER] = { "cluster", NULL },
	[FIELD_PARTITION] = { "partition", NULL },
	[FIELD_USER] = { "user", NULL },
	[FIELD_NAME] = { "name", NULL },
	[FIELD_COMMENT] = { "comment", "administrator" },
	[FIELD_STATE] = { "state", "current" },
	[FIELD_NODES] = { "nodes", NULL },
	[FIELD_REQUESTED_CPUS] = { "required", "CPUs" },
	[FIELD_SUBMIT] = { "time", "submission" },
	[FIELD_ELIGIBLE] = { "time", "eligible" },
	[FIELD_START] = { "time", "start" },
	[FIELD_END] = { "time", "end" },
	[FIELD_ELAPSED] = { "time", "elapsed" },
	[FIELD_LIMIT] = { "time", "limit" },
	[FIELD_GROUP] = { "group", NULL },
	[FIELD_ACCOUNT] = { "account", NULL },
	[FIELD_QOS] = { "qos", NULL },
	[FIELD_CONSTRAINTS] = { "constraints", NULL },
	[FIELD_NODE_COUNT] = { "allocation_nodes", NULL },
	/* Not required.memory, which in 22.05 has lost its mark for "per CPU".
	 */
	[FIELD_MEMORY_PER_CPU] = { "required", "memory_per_cpu" },
	[FIELD_MEMORY_PER_NODE] = { "required", "memory_per_node" },
};

static json_object *member(json_object *object, const char *key)
{
	json_object *value = NULL;

	json_object_object_get_ex(object, key, &value);
	return value;
}

/*
 * From 23.02 on, some numbers are {"set", "infinite", "number"}, and later a
 * state is a list that starts with the base state.
 */
static const char *spell(json_object *value)
{
	if (json_object_is_type(value, json_type_array))
		value = json_object_array_get_idx(value, 0);
	if (json_object_get_boolean(member(value, "infinite")))
		return "UNLIMITED";
	if (json_object_is_type(value, json_type_object))
		value = json_object_get_boolean(member(value, "set"))
				? member(value, "number")
				: NULL;
	if (json_object_is_type(value, json_type_int)) {
		if (json_object_get_int64(value) == SLURM_NO_VAL)
			return "";
		if (json_object_get_int64(value) == SLURM_INFINITE)
			return "UNLIMITED";
	}
	return value ? json_object_get_string(value) : "";
}

/* Writes a list as sacct's table has it. Returns its CPUs, or NULL. */
static const char *spell_tres(json_object *job, const char *key, GString *text)
{
	json_object *list = member(member(job, "tres"), key);
	const char *cpus = NULL;

	if (!json_object_is_type(list, json_type_array))
		return NULL;
	for (size_t i = 0; i < json_object_array_length(list); i++) {
		json_object *tres = json_object_array_get_idx(list, i);
		const char *type = spell(member(tres, "type")),
			   *name = spell(member(tres, "name")),
			   *count = spell(member(tres, "count"));

		if (!cpus && !strcmp(type, "cpu"))
			cpus = count;
		if (*count)
			g_string_append_printf(text, "%s%s%s%s=%s",
					       text->len ? "," : "", type,
					       *name ? "/" : "", name, count);
	}
	return cpus;
}

static bool add_job(reader_t *reader, json_object *job)
{
	g_autoptr(GString) allocated = g_string_new("");
	g_autoptr(GString) requested = g_string_new("");
	record_t record = { 0 };

	if (!member(member(job, "time"), "submission"))
		return input_fail(&reader->input,
				  "a job has no time.submission; this is not "
				  "the output of sacct --json");
	for (field_t field = 0; field < FIELD_COUNT; field++) {
		json_object *value;

		if (!paths[field].outer)
			continue;
		value = member(job, paths[field].outer);
		record.text[field] = spell(
			paths[field].inner ? member(value, paths[field].inner)
					   : value);
	}
	record.text[FIELD_CPUS] = spell_tres(job, "allocated", allocated);
	spell_tres(job, "requested", requested);
	record.text[FIELD_TRES] = allocated->str;
	record.text[FIELD_REQUESTED_TRES] = requested->str;
	if (json_object_is_type(member(job, "steps"), json_type_array))
		reader->trace->skipped[SKIP_STEP] +=
			json_object_array_length(member(job, "steps"));
	return record_add(reader, &record);
}

static void consume(input_t *input, size_t size)
{
	char *stop = input->next + size;

	for (; input->next < stop; input->next++)
		input->line += *input->next == '\n';
}

/* The next character that is not blank, or NUL at the end. */
static char peek(input_t *input)
{
	do
		consume(input, strspn(input->next, BLANKS));
	while (!*input->next && input_fill(input));
	return input->error ? '\0' : *input->next;
}

static bool take(input_t *input, char c)
{
	bool found = peek(input) == c;

	consume(input, found);
	return found;
}

static bool expect(input_t *input, char c)
{
	return take(input, c) ||
	       input_fail(input,
			  *input->next ? "bad JSON: '%c' expected"
				       : "the JSON is cut short before a '%c'",
			  c);
}

/* Gives json-c's NULL for JSON's null. */
static bool read_value(input_t *input, json_tokener *tokener,
		       json_object **value)
{
	enum json_tokener_error status;
	size_t size = 0;

	json_tokener_reset(tokener);
	do {
		*value = json_tokener_parse_ex(tokener, input->next,
					       input->end - input->next);
		status = json_tokener_get_error(tokener);
		size += json_tokener_get_parse_end(tokener);
		consume(input, json_tokener_get_parse_end(tokener));
	} while (status == json_tokener_continue && size <= TRACE_MAX_RECORD &&
		 input_fill(input));
	if (status == json_tokener_success)
		return true;
	if (status != json_tokener_continue)
		return input_fail(input, "bad JSON: %s",
				  json_tokener_error_desc(status));
	if (size > TRACE_MAX_RECORD)
		return input_fail(input,
				  "a job is longer than %d MiB; leave out the "
				  "steps with sacct -X",
				  TRACE_MAX_RECORD >> 20);
	return input_fail(input, "the JSON is cut short");
}

/* A job's fault is reported at its first line. */
static bool read_job(reader_t *reader, json_tokener *tokener)
{
	input_t *input = &reader->input;
	size_t first_line, last_line;
	json_object *job;
	bool added;

	peek(input);
	first_line = input->line;
	if (!read_value(input, tokener, &job))
		return false;
	last_line = input->line;
	input->line = first_line;
	added = add_job(reader, job);
	input->line = last_line;
	json_object_put(job);
	return added;
}

static bool read_jobs(reader_t *reader, json_tokener *tokener)
{
	input_t *input = &reader->input;

	if (!expect(input, '['))
		return false;
	if (take(input, ']'))
		return true;
	while (read_job(reader, tokener))
		if (!take(input, ','))
			return expect(input, ']');
	return false;
}

static bool read_member(reader_t *reader, json_tokener *tokener)
{
	json_object *value;
	bool is_jobs;

	if (!read_value(&reader->input, tokener, &value))
		return false;
	is_jobs = !strcmp(spell(value), "jobs");
	json_object_put(value);
	if (!expect(&reader->input, ':'))
		return false;
	if (is_jobs)
		return read_jobs(reader, tokener);
	if (!read_value(&reader->input, tokener, &value))
		return false;
	json_object_put(value);
	return true;
}

/* A bare array is what `jq .jobs` leaves. */
static bool read_document(reader_t *reader, json_tokener *tokener)
{
	input_t *input = &reader->input;

	if (peek(input) == '[')
		return read_jobs(reader, tokener);
	if (!expect(input, '{'))
		return false;
	if (take(input, '}'))
		return true;
	while (read_member(reader, tokener))
		if (!take(input, ','))
			return expect(input, '}');
	return false;
}

static bool has_document(input_t *input)
{
	if (peek(input))
		pasted_skip_commands(input);
	return peek(input);
}

void sacct_json_read(reader_t *reader)
{
	json_tokener *tokener = json_tokener_new();

	reader->input.line++;
	while (has_document(&reader->input) && read_document(reader, tokener))
		;
	json_tokener_free(tokener);
}
