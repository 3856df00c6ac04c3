/* What the subcommands of `spillway` share: exit statuses and error reports. */
#ifndef SPILLWAY_COMMAND_H
#define SPILLWAY_COMMAND_H

#include <glib.h>
#include <stdbool.h>

enum {
	STATUS_OK = 0,
	STATUS_FAILED = 1,
	STATUS_USAGE = 2
};

#define COMMAND_ERROR g_quark_from_static_string("spillway")

/* Sets error from a format and its arguments, and is false. */
#define REFUSE(error, ...)                                                     \
	(g_set_error(error, COMMAND_ERROR, 0, __VA_ARGS__), false)

/* Prints "spillway COMMAND: message" on standard error and returns status. */
int command_fail(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/*
 * Takes the options in entries out of argv, and serves --help. Returns false
 * after it has reported wrong usage.
 */
bool command_parse(int *argc, char ***argv, const GOptionEntry *entries,
		   const char *operands, const char *summary,
		   const char *examples);

#endif
