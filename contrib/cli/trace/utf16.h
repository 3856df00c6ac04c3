/* Turns UTF-16, as PowerShell and Excel save it, into UTF-8 while it is read.
 */
#ifndef SPILLWAY_TRACE_UTF16_H
#define SPILLWAY_TRACE_UTF16_H

#include "contrib/cli/trace/unpack.h"

enum {
	UTF16_MARK_SIZE = 2,
	UTF8_LONGEST_CHARACTER = 4
};

typedef struct utf16 utf16_t;

bool utf16_is_mark(const char *bytes);

/* For a file of which only the mark has been read. NULL if iconv cannot. */
utf16_t *utf16_new(const char *mark);
void utf16_free(utf16_t *utf16);

/* Like unpack_read(), but it stops at the last character that fits. */
ssize_t utf16_read(utf16_t *utf16, unpack_t *file, char *buffer, size_t size);

#endif
