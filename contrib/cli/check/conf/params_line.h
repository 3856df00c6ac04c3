/* The site's SchedulerParameters, with Spillway's options added to it. */
#ifndef SPILLWAY_CONF_PARAMS_LINE_H
#define SPILLWAY_CONF_PARAMS_LINE_H

#include <glib.h>

/* Its items, which it owns */
typedef GPtrArray params_t;

params_t *params_of_site(void);

/* "[D]eferred" names the partition without switching on Slurm's defer. */
char *params_hide_slurm_words(const char *text);

/* Adds a group or a route to those that the option has already. */
void params_extend(params_t *params, const char *option, const char *value);

/* Sets the option for partitions ("a+b"), which earlier items then lose. */
void params_set(params_t *params, const char *option, const char *partitions,
		const char *value);

/* The value as Slurm will read it, and the line that says so. */
char *params_value(const params_t *params);
char *params_line(const params_t *params);

#endif
