#include "contrib/cli/status/snapshot.h"

#include <time.h>

#include "contrib/cli/conf_reader.h"
#include "plugin/files.h"

enum {
	STALE_SECONDS = 3 * HEARTBEAT_SECONDS
};

void location_clear(location_t *location)
{
	g_free(location->conf);
	g_free(location->folder);
	g_free(location->other_scheduler);
}

char *snapshot_locate(location_t *location)
{
	g_autoptr(json_object) conf = NULL;
	g_autofree char *complaints = NULL;

	if (location->folder)
		return NULL;
	conf = conf_reader_ask("locate", location->conf, &complaints);
	if (!conf)
		return g_strdup_printf("%s\nStateSaveLocation is unknown; give "
				       "--conf or --state-dir",
				       complaints);
	location->folder = g_strdup(document_text(conf, "state_dir"));
	if (!document_says(conf, "scheduler", "sched/spillway"))
		location->other_scheduler =
			g_strdup(document_text(conf, "scheduler"));
	return NULL;
}

static char *why_unread(const char *path, const GError *error)
{
	if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
		return g_strdup_printf("the plugin is not running, or this is "
				       "not the controller: there is no %s",
				       path);
	if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_ACCES))
		return g_strdup_printf("no permission to read %s; run this as "
				       "root or SlurmUser",
				       path);
	return g_strdup(error->message);
}

static char *judge(json_object *snapshot)
{
	double age = MAX(time(NULL) - document_number(snapshot, "written"), 0);
	g_autofree char *ago = table_format(COLUMN_DURATION, age);

	json_object_object_add(snapshot, "age", table_json_number(age));
	json_object_object_add(snapshot, "stale",
			       json_object_new_boolean(age > STALE_SECONDS));
	if (!document_flag(snapshot, "running"))
		return g_strdup_printf("the plugin is not running: %s (%s ago)",
				       document_text(snapshot, "stopped"), ago);
	if (age > STALE_SECONDS)
		return g_strdup_printf("the data is stale: the plugin last "
				       "wrote %s ago; is slurmctld running?",
				       ago);
	return NULL;
}

json_object *snapshot_read(const location_t *location, char **trouble)
{
	g_autofree char *path =
		g_build_filename(location->folder, STATUS_FILE, NULL);
	g_autoptr(GError) error = NULL;
	json_object *snapshot = document_load(path, &error);
	g_autofree char *fault =
		snapshot ? judge(snapshot) : why_unread(path, error);

	*trouble =
		fault && location->other_scheduler
			? g_strdup_printf("%s; slurm.conf has SchedulerType=%s",
					  fault, location->other_scheduler)
			: g_steal_pointer(&fault);
	return snapshot;
}

const char *snapshot_mode_notice(json_object *document)
{
	if (document_says(document, "mode", "error"))
		return "Nothing moves until the options are mended; see "
		       "`spillway check`.";
	if (document_says(document, "mode", "off"))
		return "The mode is off: nothing moves.";
	if (document_says(document, "mode", "observe"))
		return "The mode is observe: no job is changed.";
	return NULL;
}
