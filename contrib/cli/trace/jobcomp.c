#include "contrib/cli/trace/jobcomp.h"

#include <string.h>

#include "contrib/cli/trace/pasted.h"
#include "contrib/cli/trace/record.h"
#include "model/predictor.h"

#define LAST_NEEDED_KEY " SubmitTime="

/*
 * In the order of the log. Each is sought after the one before, so that a
 * job's name or folder cannot stand in for an earlier key.
 */
static const struct {
	const char *key;
	field_t field;
	bool optional;
} keys[] = {
	{ "JobId=", FIELD_ID, false },
	{ "UserId=", FIELD_USER, false },
	{ "GroupId=", FIELD_GROUP, true },
	{ "Name=", FIELD_NAME, false },
	{ "JobState=", FIELD_STATE, false },
	{ "Partition=", FIELD_PARTITION, false },
	{ "TimeLimit=", FIELD_LIMIT, false },
	{ "StartTime=", FIELD_START, false },
	{ "EndTime=", FIELD_END, false },
	{ "NodeList=", FIELD_NODES, false },
	{ "NodeCnt=", FIELD_NODE_COUNT, true },
	{ "ProcCnt=", FIELD_CPUS, false },
	{ "Gres=", FIELD_REQUESTED_GRES,
	  true }, /* where later releases have Tres */
	{ "Tres=", FIELD_REQUESTED_TRES, true },
	{ "Account=", FIELD_ACCOUNT, true },
	{ "QOS=", FIELD_QOS, true },
	{ "Cluster=", FIELD_CLUSTER, true },
	{ "SubmitTime=", FIELD_SUBMIT, false },
	{ "EligibleTime=", FIELD_ELIGIBLE, true },
	{ "ArrayJobId=", FIELD_ARRAY, true },
	{ "ArrayTaskId=", FIELD_TASK, true },
};

/* A name may hold spaces and keys, so it runs to the last JobState. */
static char *end_of_value(char *value, field_t field)
{
	char *end = strchrnul(value, ' ');

	for (char *at = value;
	     field == FIELD_NAME && (at = strstr(at, " JobState=")); at++)
		end = at;
	return end;
}

static void *as_key(uint32_t hash)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only a key. */
	return GUINT_TO_POINTER(hash);
}

static void note_user_aliases(reader_t *reader, const char *user)
{
	g_auto(GStrv) aliases = g_strsplit_set(user, "()", 3);

	for (char **alias = aliases; *alias && **alias; alias++)
		g_hash_table_insert(reader->user_aliases,
				    as_key(predictor_hash(*alias)),
				    as_key(predictor_hash(user)));
}

void jobcomp_unify_users(const reader_t *reader)
{
	GArray *jobs = reader->trace->jobs;

	if (!g_hash_table_size(reader->user_aliases))
		return;
	for (size_t i = 0; i < jobs->len; i++) {
		trace_job_t *job = &g_array_index(jobs, trace_job_t, i);
		void *user = g_hash_table_lookup(reader->user_aliases,
						 as_key(job->user));

		if (user)
			job->user = GPOINTER_TO_UINT(user);
	}
}

/* A folder such as /data/QOS=high must not stand in for a missing key. */
static char *find_word(char *line, const char *key)
{
	char *at = strstr(line, key);

	while (at && at > line && at[-1] != ' ')
		at = strstr(at + 1, key);
	return at;
}

static bool read_line(reader_t *reader, char *line)
{
	record_t record = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		char *value = keys[i].optional ? find_word(line, keys[i].key)
					       : strstr(line, keys[i].key);
		char *end;

		if (!value && keys[i].optional)
			continue;
		if (!value)
			return input_fail(&reader->input, "the line has no %s",
					  keys[i].key);
		value += strlen(keys[i].key);
		end = end_of_value(value, keys[i].field);
		line = end + (*end != '\0');
		*end = '\0';
		record.text[keys[i].field] = value;
	}
	if (reader->overlap)
		note_user_aliases(reader, record.text[FIELD_USER]);
	return record_add(reader, &record);
}

/* A line break in a job's name or folder is logged as it is. */
static void read_broken_record(reader_t *reader, const char *line)
{
	input_t *input = &reader->input;
	g_autoptr(GString) record = g_string_new(line);
	size_t first_line = input->line, last_line;
	bool is_whole = false;

	while (!is_whole && record->len <= TRACE_MAX_RECORD &&
	       (line = input_line(input)) &&
	       !g_str_has_prefix(line, JOBCOMP_START)) {
		g_string_append_printf(record, "\n%s", line);
		is_whole = strstr(line, LAST_NEEDED_KEY);
	}
	last_line = input->line;
	input->line = first_line;
	if (read_line(reader, record->str) && !is_whole)
		input_fail(input, "the line has no" LAST_NEEDED_KEY);
	input->line = last_line;
}

void jobcomp_read(reader_t *reader)
{
	char *line;

	while ((line = input_line(&reader->input))) {
		if (strstr(line, LAST_NEEDED_KEY))
			read_line(reader, line);
		else if (pasted_is_command(line))
			pasted_skip_rest(&reader->input, line);
		else if (line[strspn(line, BLANKS)])
			read_broken_record(reader, line);
	}
}
