#include "contrib/cli/trace/cut_values.h"

#include <string.h>

#define CUT_SHORT "sacct cut %s short to '%.40s'"
#define REMEDY "; export with sacct -P"

enum {
	SHORTEST_HEADING = 6 /* that tells sacct's columns apart */
};

char *cut_values_heading(char *heading)
{
	static char *const names[] = {
		"AdminComment", "AllocCPUS",	"AllocTRES", "Cluster",
		"Elapsed",	"ElapsedRaw",	"Eligible",  "JobIDRaw",
		"JobName",	"NodeList",	"Partition", "ReqTRES",
		"Timelimit",	"TimelimitRaw", "Account",   "AllocGRES",
		"AllocNodes",	"Constraints",	"ReqGRES",   "ReqNodes",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (strlen(heading) >= SHORTEST_HEADING &&
		    g_str_has_prefix(names[i], heading))
			return names[i];
	return heading;
}

/* Limits are whole minutes, so "10-00:00:+" has lost only two zeros. */
static bool mend_limit(cut_values_t *cut, const char **limit)
{
	const char *colon = strchr(*limit, ':');

	if (g_str_has_prefix(*limit, "Part")) {
		*limit = "Partition_Limit";
		return true;
	}
	if (!colon || strlen(colon) < strlen(":00+") ||
	    colon - *limit + sizeof(":00:00") > sizeof(cut->limit))
		return false;
	g_snprintf(cut->limit, sizeof(cut->limit), "%.*s:00",
		   (int) (colon - *limit + strlen(":00")), *limit);
	*limit = cut->limit;
	return true;
}

static bool shows_cpus(const char *tres)
{
	const char *count = strstr(tres, "cpu=");

	return count && strchr(count, ',');
}

/* A step, or tasks that never started, are skipped whatever their number. */
static bool is_id_needed(const record_t *record, field_t field)
{
	return !strpbrk(record->text[field], ".[") &&
	       *record->text[FIELD_PARTITION] &&
	       (!record->text[FIELD_RAW_ID] || record->is_cut[FIELD_RAW_ID]);
}

/* Whether a replay would read the same from the whole value. */
static bool is_enough(const record_t *record, field_t field)
{
	if (field == FIELD_ID || field == FIELD_RAW_ID)
		return !is_id_needed(record, field);
	return field == FIELD_STATE &&
	       strlen(record->text[field]) >= strlen("CANCELLED+");
}

static bool has_lost_only_details(const record_t *record, field_t field)
{
	const char *const *text = record->text;

	switch (field) {
	case FIELD_NODES:
		return !g_str_has_prefix(text[field], "None");
	case FIELD_TRES:
		return text[FIELD_CPUS] || shows_cpus(text[field]);
	case FIELD_REQUESTED_TRES:
		return text[FIELD_CPUS] || text[FIELD_TRES] ||
		       text[FIELD_REQUESTED_CPUS] || shows_cpus(text[field]);
	default:
		return field >= FIELD_FIRST_DETAIL;
	}
}

/* Returns NULL if a replay cannot do without the rest of the value. */
static const char *consequence_of_cut(const record_t *record, field_t field)
{
	if (field == FIELD_NAME || field == FIELD_USER ||
	    field == FIELD_CLUSTER)
		return "names that begin alike count as one";
	return has_lost_only_details(record, field)
		       ? "what was cut is taken as unknown"
		       : NULL;
}

static bool settle(cut_values_t *cut, reader_t *reader, record_t *record,
		   field_t field)
{
	const char *name = record_field_name(field),
		   *text = record->text[field],
		   *consequence = consequence_of_cut(record, field);

	if (is_enough(record, field) ||
	    (field == FIELD_LIMIT && mend_limit(cut, &record->text[field])))
		return true;
	if (!consequence)
		return input_fail(&reader->input, CUT_SHORT REMEDY, name, text);
	if (!cut->has_warned[field])
		READER_WARN(reader, CUT_SHORT ", so %s" REMEDY, name, text,
			    consequence);
	cut->has_warned[field] = true;
	return true;
}

bool cut_values_settle(cut_values_t *cut, reader_t *reader, record_t *record)
{
	for (field_t field = 0; field < FIELD_COUNT; field++)
		if (record->is_cut[field] &&
		    !settle(cut, reader, record, field))
			return false;
	return true;
}
