/* The bytes of a file with its compression undone, or of an archive's files. */
#ifndef SPILLWAY_TRACE_UNPACK_H
#define SPILLWAY_TRACE_UNPACK_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>
#include <zlib.h>

typedef struct {
	struct archive *archive;
	gzFile file;
	char *block;	    /* the last that was read from it */
	const char *member; /* the current file of an archive, or NULL */
	char *fault;	    /* why a call failed */
} unpack_t;

/* path "-" is standard input. Do not move unpack, and close it either way. */
bool unpack_open(unpack_t *unpack, const char *path);
void unpack_close(unpack_t *unpack);

/* Goes to the first or next file. Returns false at the end or on a fault. */
bool unpack_next(unpack_t *unpack);

/* Returns less than size only at the end of the file, or -1 on a fault. */
ssize_t unpack_read(unpack_t *unpack, char *buffer, size_t size);

#endif
