#include "contrib/cli/trace/swf.h"

#include <string.h>

#include "contrib/cli/trace/pasted.h"

enum {
	SWF_ID,
	SWF_SUBMIT,
	SWF_WAIT,
	SWF_RUN,
	SWF_CPUS,
	SWF_REQUESTED_CPUS = 7,
	SWF_LIMIT,
	SWF_STATUS = 10,
	SWF_USER,
	SWF_GROUP,
	SWF_PROGRAM,
	SWF_PARTITION = 15,
	SWF_FIELDS = 18
};

/* Statuses 2 to 4 are the parts of a job that also has a line of its own. */
enum {
	STATUS_FIRST_PART = 2,
	STATUS_LAST_PART = 4,
	STATUS_CANCELLED = 5
};

/* Every whole number up to this is exact in a double. */
#define LARGEST_FIELD 9e15

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static bool parse_fields(input_t *input, const char *line, double *fields)
{
	for (int i = 0; i < SWF_FIELDS; i++) {
		const char *end;

		while (is_blank(*line))
			line++;
		if (!*line)
			return input_fail(input, "%d fields, where SWF has %d",
					  i, SWF_FIELDS);
		end = value_scan_number(line, &fields[i]);
		if (!end || (*end && !is_blank(*end)))
			return input_fail(
				input, "field %d is '%.*s', not a number",
				i + 1, (int) MIN(strcspn(line, " \t"), 40),
				line);
		fields[i] = MIN(fields[i], LARGEST_FIELD);
		line = end;
	}
	return true;
}

static void read_epoch(reader_t *reader, const char *comment)
{
	const char *key = "UnixStartTime:", *at = strstr(comment, key);
	double epoch;

	if (reader->overlap && at &&
	    value_scan_number(at + strlen(key), &epoch) && epoch >= 0 &&
	    epoch <= UINT32_MAX)
		overlap_set_epoch(reader->overlap, epoch);
}

/* names maps a partition's number to its name. */
static void read_comment(char *comment, GHashTable *names)
{
	const char *key = "Partition:", *name;
	double number;

	comment = g_strchomp(comment + strspn(comment, "; \t"));
	if (!g_str_has_prefix(comment, key) ||
	    g_hash_table_size(names) >= 100 * TRACE_MAX_PARTITIONS)
		return;
	name = value_scan_number(comment + strlen(key), &number);
	if (!name || !is_blank(*name) || number > LARGEST_FIELD)
		return;
	name += strspn(name, " \t");
	/* Some logs describe the partition in words instead. */
	if (!strpbrk(name, " \t"))
		g_hash_table_insert(names, g_memdup2(&number, sizeof(number)),
				    g_strdup(name));
}

static const char *partition_name(GHashTable *names, double number)
{
	char *name = g_hash_table_lookup(names, &number);

	if (number < 0)
		return DEFAULT_PARTITION;
	if (!name) {
		name = g_strdup_printf("p%.0f", number);
		g_hash_table_insert(names, g_memdup2(&number, sizeof(number)),
				    name);
	}
	return name;
}

/* 0 stands for unknown. */
static uint32_t identity(double field)
{
	return field < 0 ? 0 : (uint32_t) ((uint64_t) field + 1);
}

static bool add_job(reader_t *reader, const double *fields, GHashTable *names)
{
	double status = fields[SWF_STATUS], run = fields[SWF_RUN];
	bool allocated = fields[SWF_CPUS] > 0;
	finished_job_t job = {
		.id = MAX(fields[SWF_ID], 0),
		.names.number = MAX(fields[SWF_ID] + 1, 0),
		.submit = fields[SWF_SUBMIT],
		.wait = fields[SWF_WAIT],
		.run = run,
		.limit = fields[SWF_LIMIT],
		.cpus = fields[allocated ? SWF_CPUS : SWF_REQUESTED_CPUS],
		.user = identity(fields[SWF_USER]),
		.name = identity(fields[SWF_PROGRAM]),
	};

	if (status >= STATUS_FIRST_PART && status <= STATUS_LAST_PART)
		return reader_skip(reader, SKIP_STEP);
	if (run <= 0 && (status == STATUS_CANCELLED || !allocated))
		return reader_skip(reader, SKIP_NEVER_RAN);
	if (run < 0 || job.cpus <= 0 || job.submit < 0)
		return reader_skip(reader, SKIP_INCOMPLETE);
	job.owner = catalog_numbered_owner(reader->catalog, job.user,
					   identity(fields[SWF_GROUP]));
	job.ran_in = partition_name(names, fields[SWF_PARTITION]);
	return reader_add(reader, &job);
}

static guint hash_number(const void *number)
{
	return identity(*(const double *) number);
}

void swf_read(reader_t *reader)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(
		hash_number, g_double_equal, g_free, g_free);
	double fields[SWF_FIELDS] = { 0 };
	char *line;

	while ((line = input_line(&reader->input))) {
		while (is_blank(*line))
			line++;
		if (*line == ';' || *line == '#') {
			read_epoch(reader, line);
			read_comment(line, names);
		} else if (!g_ascii_isdigit(*line) && pasted_is_command(line)) {
			pasted_skip_rest(&reader->input, line);
		} else if (*line &&
			   parse_fields(&reader->input, line, fields)) {
			add_job(reader, fields, names);
		}
	}
}
