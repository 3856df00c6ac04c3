#include "contrib/cli/trace/jobcomp.h"

#include <string.h>

#include "contrib/cli/trace/record.h"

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
	{ "Name=", FIELD_NAME, false },
	{ "JobState=", FIELD_STATE, false },
	{ "Partition=", FIELD_PARTITION, false },
	{ "TimeLimit=", FIELD_LIMIT, false },
	{ "StartTime=", FIELD_START, false },
	{ "EndTime=", FIELD_END, false },
	{ "NodeList=", FIELD_NODES, false },
	{ "ProcCnt=", FIELD_CPUS, false },
	{ "Cluster=", FIELD_CLUSTER, true },
	{ "SubmitTime=", FIELD_SUBMIT, false },
	{ "EligibleTime=", FIELD_ELIGIBLE, true },
	{ "ArrayJobId=", FIELD_ARRAY, true },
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

static bool read_line(reader_t *reader, char *line)
{
	record_t record = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		char *value = strstr(line, keys[i].key), *end;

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
	return record_add(reader, &record);
}

void jobcomp_read(reader_t *reader)
{
	char *line;

	while ((line = input_line(&reader->input)))
		if (line[strspn(line, BLANKS)])
			read_line(reader, line);
}
