/*
 * Describes the slurm.conf that Slurm's parser has read, for site/site_conf.c.
 * Times are in seconds, memory is in MB, and a limit of null is none.
 */
#ifndef SPILLWAY_CONF_DESCRIBE_H
#define SPILLWAY_CONF_DESCRIBE_H

#include <json.h>

#include "contrib/cli/check/conf/fragment.h"

/* Adds to report. Returns false after it has said what is wrong. */
bool describe_conf(json_object *report, const fragment_t *fragment);

#endif
