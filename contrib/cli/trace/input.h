/*
 * The text of a file, or of each file in an archive, as lines or as blocks, in
 * bounded memory. It keeps the first error, which names the file and the line.
 */
#ifndef SPILLWAY_TRACE_INPUT_H
#define SPILLWAY_TRACE_INPUT_H

#include <glib.h>
#include <stdbool.h>

#include "contrib/cli/trace/utf16.h"

typedef struct {
	const char *path;
	char *name;  /* of the current file, fit to print */
	size_t line; /* where an error is reported; 0 for the whole file */
	GError *error;
	bool is_log; /* it may be empty, and have NULs after a crash */

	unpack_t file;
	utf16_t *utf16;	   /* NULL for UTF-8 */
	bool line_is_open; /* the file ended within the last line */
	char *buffer;
	size_t size;
	char newline;	  /* '\r' in what Excel for Mac saves */
	char *next, *end; /* the bytes not yet consumed; a NUL follows them */
} input_t;

/* path "-" is standard input. Close it whether or not there is an error. */
void input_open(input_t *input, const char *path);
void input_close(input_t *input);

/*
 * Puts the start of the first or the next file in the buffer. Returns false
 * after the last one, or on an error.
 */
bool input_next_file(input_t *input);

/* Reads on, which may move next. Returns false at the end or on an error. */
bool input_fill(input_t *input);

/*
 * The next line without its ending, which the caller may change and use until
 * the next call. Returns NULL at the end or on an error.
 */
char *input_line(input_t *input);

/* Begins with the file and the line, and is fit to print. */
char *input_message(const input_t *input, const char *format, ...)
	G_GNUC_PRINTF(2, 3);

/* Always returns false. */
bool input_fail(input_t *input, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
