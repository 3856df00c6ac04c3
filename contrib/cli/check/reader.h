/*
 * Reads slurm.conf through spillway-conf, a program of its own because it links
 * Slurm's private library: `spillway` must start under any Slurm, or none.
 */
#ifndef SPILLWAY_CHECK_READER_H
#define SPILLWAY_CHECK_READER_H

#include "contrib/cli/status/document.h"

/*
 * Runs a program with SLURM_CONF set to conf, if that is not NULL. Returns its
 * output, or NULL if it failed. complaints is set in either case.
 */
char *reader_run(const char *program, const char *argument, const char *conf,
		 char **complaints);

/*
 * The answer of spillway-conf to "check" or "locate", or NULL. complaints has
 * a line for each thing that Slurm's parser said, or that went wrong.
 */
json_object *reader_ask(const char *request, const char *conf,
			char **complaints);

#endif
