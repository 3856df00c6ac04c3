/*
 * The scheduler's two lines, which a file has twice once a suggestion is added
 * to it. Slurm lets the last one win, and complains.
 */
#ifndef SPILLWAY_CONF_REPEATS_H
#define SPILLWAY_CONF_REPEATS_H

#include <json.h>
#include <stdbool.h>

typedef struct {
	int types, params; /* how many lines of each the file has */
	bool keeps_params; /* the last line has all that the earlier ones say */
} repeats_t;

/* Skims the file, and those that it includes. */
repeats_t repeats_find(const char *file);

/* Adds "harmless_repeats", the keys whose earlier lines lose nothing. */
void repeats_report(json_object *report, repeats_t repeats);

#endif
