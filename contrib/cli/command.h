/* What the subcommands of `spillway` share: exit statuses and error reports. */
#ifndef SPILLWAY_COMMAND_H
#define SPILLWAY_COMMAND_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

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

/* For what command_parse() left. Returns false after it has reported one. */
bool command_has_no_operand(int argc, char **argv);

/* Creates or empties the file, and has print fill it. It may be a device. */
bool command_write_file(const char *path,
			void (*print)(const void *content, FILE *out),
			const void *content, GError **error);
bool command_write_text(const char *path, const char *text, GError **error);

#endif
