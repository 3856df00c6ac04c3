/*
 * A plain or gzipped file as lines or as blocks, in bounded memory. It keeps
 * the first error, which names the file and the line.
 */
#ifndef SPILLWAY_TRACE_INPUT_H
#define SPILLWAY_TRACE_INPUT_H

#include <glib.h>
#include <stdbool.h>
#include <zlib.h>

typedef struct {
	const char *name;
	size_t line; /* where an error is reported; 0 for the whole file */
	GError *error;

	gzFile file;
	char *buffer;
	size_t size;
	char newline;	  /* '\r' in what Excel for Mac saves */
	char *next, *end; /* the bytes not yet consumed; a NUL follows them */
} input_t;

/* On success, the start of the file is in the buffer. Close it either way. */
bool input_open(input_t *input, const char *path);
void input_close(input_t *input);

/* Reads on, which may move next. Returns false at the end or on an error. */
bool input_fill(input_t *input);

/*
 * The next line without its ending, which the caller may change and use until
 * the next call. Returns NULL at the end or on an error.
 */
char *input_line(input_t *input);

/* Always returns false. */
bool input_fail(input_t *input, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
