/* Finds the plugin's files, and tells whether a live plugin stands behind them.
 */
#ifndef SPILLWAY_SNAPSHOT_H
#define SPILLWAY_SNAPSHOT_H

#include "contrib/cli/document.h"

typedef struct {
	char *conf, *folder;   /* as given; snapshot_locate() sets folder */
	char *other_scheduler; /* SchedulerType, if it is known not to be ours
				*/
} location_t;

void location_clear(location_t *location);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(location_t, location_clear)

/* clang-format off */
#define LOCATION_OPTIONS(location) \
	{ "conf", 'f', 0, G_OPTION_ARG_FILENAME, &(location).conf, "slurm.conf (default: SLURM_CONF, or Slurm's own)", "FILE" }, \
	{ "state-dir", 0, 0, G_OPTION_ARG_FILENAME, &(location).folder, "StateSaveLocation, instead of slurm.conf's", "DIR" }
/* clang-format on */

/* Returns NULL, or why it could not, for the caller to free. */
char *snapshot_locate(location_t *location);

/*
 * Returns the plugin's status with "age" and "stale" added, or NULL if there
 * is none. Sets trouble, for the caller to free, unless the plugin is running
 * and its data is fresh.
 */
json_object *snapshot_read(const location_t *location, char **trouble);

/* A sentence on a mode in which no job is moved, or NULL. */
const char *snapshot_mode_notice(json_object *document);

#endif
