/*
 * Holds Spillway's build against the installed Slurm, which does not start with
 * a sched plugin of any other release.
 */
#ifndef SPILLWAY_CHECK_RELEASE_H
#define SPILLWAY_CHECK_RELEASE_H

#include <json.h>
#include <stdbool.h>

/*
 * Returns false, with a finding, if slurmctld is of another release than this
 * command. slurmctld is a path, or NULL for the Slurm on PATH.
 */
bool release_check_slurm(json_object *findings, const char *slurmctld,
			 const char *conf);

/* Looks at the plugin that slurmctld would find in plugin_dir, as in "a:b". */
void release_check_plugin(json_object *findings, const char *plugin_dir,
			  bool in_use);

#endif
