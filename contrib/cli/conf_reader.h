/*
 * Reads slurm.conf through spillway-conf, a program of its own because it links
 * Slurm's private library: `spillway` must start under any Slurm, or none.
 */
#ifndef SPILLWAY_CONF_READER_H
#define SPILLWAY_CONF_READER_H

#include "contrib/cli/document.h"

/* Empty in a build without the plugin */
#ifdef SLURM_RELEASE
#define BUILT_FOR SLURM_RELEASE
#else
#define BUILT_FOR ""
#endif

/*
 * The Slurm release that a program prints for -V, or NULL and why not in
 * complaints. conf may be NULL, here and below.
 */
char *conf_reader_release(const char *program, const char *conf,
			  char **complaints);

/*
 * The answer of spillway-conf to "check", "suggest", "locate" or "describe", or
 * NULL. complaints has a line for each thing that Slurm's parser said, or that
 * went wrong.
 */
json_object *conf_reader_ask(const char *request, const char *conf,
			     char **complaints);

/* False in a build without the plugin, and on a machine without Slurm. */
bool conf_reader_runs(void);

/* The lines of complaints, without the marks of Slurm's log. */
GStrv conf_reader_lines(const char *complaints);

#endif
