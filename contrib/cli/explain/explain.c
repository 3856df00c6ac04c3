#include "contrib/cli/explain/explain.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "contrib/cli/command.h"
#include "contrib/cli/explain/job_note.h"
#include "contrib/cli/explain/past_job.h"
#include "contrib/cli/explain/past_story.h"
#include "contrib/cli/explain/story.h"
#include "contrib/cli/status/snapshot.h"
#include "plugin/files.h"

enum {
	POLL_MICROSECONDS = 10000,
	ABANDONED_SECONDS = 3600
};

/* clang-format off */
static const char summary[] =
	"Says why a job moved or, route by route, what keeps a waiting one at home.\n"
	"For a job that has ended, accounting tells where it ran and what it was billed.\n"
	"Any user can run it. Root and SlurmUser get more detail on the controller.";

static const char examples[] =
	"Examples:\n"
	"  spillway explain 4711\n"
	"  spillway explain 4700_12\n"
	"  spillway explain --json 4711 | jq '.routes[].reason'\n";
/* clang-format on */

/* An asker that was interrupted leaves its answer behind. */
static void remove_abandoned(const char *folder)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
	const char *name;

	while (listing && (name = g_dir_read_name(listing))) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		struct stat file;

		if (g_str_has_prefix(name, ANSWER_PREFIX) &&
		    !stat(path, &file) &&
		    time(NULL) - file.st_mtime > ABANDONED_SECONDS)
			unlink(path);
	}
}

static bool appears(const char *path, int seconds)
{
	gint64 end = g_get_monotonic_time() + (gint64) seconds * G_USEC_PER_SEC;

	while (access(path, F_OK)) {
		if (g_get_monotonic_time() > end)
			return false;
		g_usleep(POLL_MICROSECONDS);
	}
	return true;
}

static json_object *ask(const char *state_folder, const char *job, int seconds,
			GError **error)
{
	guint32 token = g_random_int();
	g_autofree char *folder =
		g_build_filename(state_folder, EXPLAIN_FOLDER, NULL);
	g_autofree char *question =
		g_strdup_printf("%s/" ASK_PREFIX "%u.%s", folder, token, job);
	g_autofree char *reply = g_strdup_printf("%s/" ANSWER_PREFIX "%u.%s",
						 folder, token, job);
	int file = open(question, O_WRONLY | O_CREAT | O_EXCL, 0600);
	json_object *answer = NULL;

	if (file < 0) {
		g_set_error(error, COMMAND_ERROR, 0, "cannot ask in %s: %s",
			    folder, g_strerror(errno));
		return NULL;
	}
	close(file);
	remove_abandoned(folder);
	if (appears(reply, seconds))
		answer = document_load(reply, error);
	else
		g_set_error(error, COMMAND_ERROR, 0,
			    "the plugin did not answer in %d s: slurmctld is "
			    "down or very busy; see --timeout",
			    seconds);
	unlink(question);
	unlink(reply);
	return answer;
}

/* From the plugin if its files can be read here, and else from squeue. */
static json_object *find_answer(location_t *location, const char *job,
				int seconds, GError **error)
{
	bool names_folder = location->folder;
	g_autofree char *unlocated = snapshot_locate(location), *trouble = NULL;
	g_autoptr(json_object) snapshot =
		unlocated ? NULL : snapshot_read(location, &trouble);

	if (!snapshot && !names_folder && !location->other_scheduler)
		return job_note_ask(location->conf, job, error);
	if (!trouble)
		return ask(location->folder, job, seconds, error);
	g_set_error_literal(error, COMMAND_ERROR, 0, trouble);
	return NULL;
}

/* live is slurmctld's answer that it knows no such job. */
static int explain_past(const char *conf, const char *job, json_object *live,
			bool json)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(json_object) answer = past_job_ask(conf, job, &error);

	if (json)
		table_print_json(json_object_get(answer ? answer : live),
				 stdout);
	if (!answer)
		return command_fail(STATUS_FAILED,
				    "slurmctld knows no job %s, and %s", job,
				    error->message);
	if (!document_flag(answer, "found"))
		return command_fail(STATUS_FAILED,
				    "slurmctld knows no job %s, and accounting "
				    "has none that you may see",
				    job);
	if (!json)
		past_story_print(job, answer);
	return STATUS_OK;
}

static int explain(location_t *location, const char *job, int seconds,
		   bool json)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(json_object) answer =
		find_answer(location, job, seconds, &error);

	if (!answer)
		return command_fail(STATUS_FAILED, "%s", error->message);
	if (!document_flag(answer, "found"))
		return explain_past(location->conf, job, answer, json);
	if (json)
		table_print_json(json_object_get(answer), stdout);
	else
		story_print(job, answer);
	return STATUS_OK;
}

int explain_command(int argc, char **argv)
{
	g_auto(location_t) location = { 0 };
	gboolean json = false;
	int seconds = 10;
	/* clang-format off */
	const GOptionEntry entries[] = {
		{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL },
		{ "timeout", 0, 0, G_OPTION_ARG_INT, &seconds, "How long to wait for the plugin (default: 10)", "SECONDS" },
		LOCATION_OPTIONS(location),
		{ 0 }
	};
	/* clang-format on */

	if (!command_parse(&argc, &argv, entries, "JOBID", summary, examples))
		return STATUS_USAGE;
	if (argc != 2)
		return command_fail(STATUS_USAGE,
				    "give one job id; see --help");
	if (!g_regex_match_simple("^[0-9]{1,10}(_[0-9]{1,9})?\\z", argv[1],
				  G_REGEX_RAW, 0))
		return command_fail(STATUS_USAGE,
				    "'%s' is not a job id such as 12, or 12_3 "
				    "for an array's task",
				    argv[1]);
	if (seconds < 1)
		return command_fail(STATUS_USAGE,
				    "--timeout needs at least 1 second");
	return explain(&location, argv[1], seconds, json);
}
