/* The lines to add to the slurm.conf that Slurm's parser has read. */
#ifndef SPILLWAY_CONF_SUGGEST_H
#define SPILLWAY_CONF_SUGGEST_H

#include "contrib/cli/check/conf/repeats.h"

/*
 * The parser must have seen PROBE_LINES last. Adds "suggestions" and "routes"
 * to report. Returns false after it has said what is wrong with the file.
 */
bool suggest_conf(json_object *report, repeats_t repeats);

#endif
