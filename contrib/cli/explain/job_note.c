#include "contrib/cli/explain/job_note.h"

#include <string.h>
#include <time.h>

#include "contrib/cli/check/conf/answer.h"
#include "contrib/cli/command.h"
#include "contrib/cli/report/accounting.h"
#include "model/comment.h"
#include "model/reason.h"

/* No admin's script writes the separator, which is ASCII's own for that. */
#define SEPARATOR "\x1f"
#define END ":" SEPARATOR
#define FORMAT                                                                 \
	"--Format=JobID" END ",State" END ",Reason" END ",Partition" END       \
	",EligibleTime" END ",StartTime" END ",admin_comment" END              \
	",system_comment" END

enum {
	ID,
	STATE,
	REASON,
	PARTITION,
	ELIGIBLE,
	START,
	MARKER,
	NOTE,
	FIELDS
};

static char *run_squeue(const char *conf, const char *job, GError **error)
{
	const char *argv[] = { "squeue", "--noheader", "--all", "--states=all",
			       FORMAT,	 "--jobs",     job,	NULL };
	g_auto(GStrv) environment = accounting_environment(conf);
	g_autofree char *output = NULL, *complaints = NULL;
	int status;

	if (!g_spawn_sync(NULL, (char **) argv, environment,
			  G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaints,
			  &status, error))
		return NULL;
	if (!status || strstr(complaints, "Invalid job id"))
		return g_steal_pointer(&output);
	g_set_error(error, COMMAND_ERROR, 0, "squeue failed: %s",
		    g_strchomp(complaints));
	return NULL;
}

static void add_name(json_object *object, const char *key, const char *escaped)
{
	g_autofree char *name = g_uri_unescape_string(escaped, NULL);

	answer_text(object, key, name ? name : escaped);
}

static json_object *verdict_of(const char *code)
{
	json_object *verdict = json_object_new_object();
	const char *meaning = "this release of the command does not know it";

	for (reason_t reason = 0; reason < REASON_COUNT; reason++)
		if (g_str_equal(reason_code(reason), code))
			meaning = reason_meaning(reason);
	answer_text(verdict, "reason", code);
	answer_text(verdict, "meaning", meaning);
	answer_text(verdict, "detail", "");
	return verdict;
}

static void add_routes(json_object *answer, const char *code, char *receivers)
{
	while (receivers) {
		json_object *route = verdict_of(code);
		json_object *receiver = json_object_new_object();

		add_name(receiver, "name", strsep(&receivers, ","));
		json_object_object_add(route, "receiver", receiver);
		json_object_array_add(document_member(answer, "routes"), route);
	}
}

static void add_guests_end(json_object *answer, const char *text)
{
	g_autoptr(GTimeZone) here = g_time_zone_new_local();
	g_autoptr(GDateTime) end = g_date_time_new_from_iso8601(text, here);

	if (end)
		json_object_object_add(
			answer, NOTE_GUESTS_END,
			table_json_number(g_date_time_to_unix(end)));
}

static void add_note(json_object *answer, char *note)
{
	bool is_ours = g_str_has_prefix(note, NOTE_PREFIX);
	char *rest = is_ours ? note + strlen(NOTE_PREFIX) : NULL;

	json_object_object_add(answer, "noted",
			       json_object_new_boolean(is_ours));
	json_object_object_add(answer, "routes", json_object_new_array());
	while (rest) {
		char *value = strsep(&rest, " ");
		const char *key = strsep(&value, "=");

		if (g_str_equal(key, NOTE_GUESTS_END) && value)
			add_guests_end(answer, value);
		else if (!g_strcmp0(value, "*"))
			json_object_object_add(answer, "stay", verdict_of(key));
		else
			add_routes(answer, key, value);
	}
}

static void add_job(json_object *answer, char **field)
{
	bool is_pending = g_str_equal(field[STATE], "PENDING");
	double eligible = g_ascii_strtod(field[ELIGIBLE], NULL);
	double until =
		is_pending ? time(NULL) : g_ascii_strtod(field[START], NULL);
	size_t length;
	const char *marked =
		comment_find(field[MARKER], MARKER_PREFIX, &length);
	g_autofree char *home = marked ? g_strndup(marked, length) : NULL;

	json_object_object_add(
		answer, "job_id",
		table_json_number(g_ascii_strtod(field[ID], NULL)));
	answer_text(answer, "state", field[STATE]);
	answer_text(answer, "slurm_reason", is_pending ? field[REASON] : NULL);
	answer_text(answer, "partition", field[PARTITION]);
	if (home) {
		add_name(answer, "moved_from", home);
		answer_text(answer, "moved_to", field[PARTITION]);
	}
	json_object_object_add(
		answer, "waited",
		table_json_number(eligible > 0 ? MAX(until - eligible, 0) : 0));
	if (is_pending)
		add_note(answer, field[NOTE]);
}

json_object *job_note_ask(const char *conf, const char *job, GError **error)
{
	g_autofree char *output = run_squeue(conf, job, error);
	g_auto(GStrv) fields = NULL;
	json_object *answer;
	bool is_found;

	if (!output)
		return NULL;
	fields = g_strsplit(output, SEPARATOR, FIELDS + 1);
	is_found = g_strv_length(fields) > FIELDS;
	answer = json_object_new_object();
	json_object_object_add(answer, "found",
			       json_object_new_boolean(is_found));
	answer_text(answer, "source", "squeue");
	if (is_found)
		add_job(answer, fields);
	return answer;
}
