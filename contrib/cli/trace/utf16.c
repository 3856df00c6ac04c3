#include "contrib/cli/trace/utf16.h"

#include <errno.h>
#include <string.h>

#define LITTLE_ENDIAN_MARK "\xff\xfe"
#define BIG_ENDIAN_MARK "\xfe\xff"

struct utf16 {
	GIConv converter;
	char *next; /* the bytes not yet converted */
	size_t left;
	char bytes[64 << 10];
};

bool utf16_is_mark(const char *bytes)
{
	return !memcmp(bytes, LITTLE_ENDIAN_MARK, UTF16_MARK_SIZE) ||
	       !memcmp(bytes, BIG_ENDIAN_MARK, UTF16_MARK_SIZE);
}

utf16_t *utf16_new(const char *mark)
{
	GIConv converter = g_iconv_open(
		"UTF-8", *mark == *BIG_ENDIAN_MARK ? "UTF-16BE" : "UTF-16LE");
	utf16_t *utf16;

	if ((intptr_t) converter == -1)
		return NULL;
	utf16 = g_new0(utf16_t, 1);
	utf16->converter = converter;
	utf16->next = utf16->bytes;
	return utf16;
}

void utf16_free(utf16_t *utf16)
{
	if (!utf16)
		return;
	g_iconv_close(utf16->converter);
	g_free(utf16);
}

static ssize_t read_more(utf16_t *utf16, unpack_t *file)
{
	ssize_t count;

	utf16->next = memmove(utf16->bytes, utf16->next, utf16->left);
	count = unpack_read(file, utf16->bytes + utf16->left,
			    sizeof(utf16->bytes) - utf16->left);
	utf16->left += MAX(count, 0);
	return count;
}

ssize_t utf16_read(utf16_t *utf16, unpack_t *file, char *buffer, size_t size)
{
	char *end = buffer;
	ssize_t count = 0;

	do {
		if (g_iconv(utf16->converter, &utf16->next, &utf16->left, &end,
			    &size) != (gsize) -1)
			continue;
		if (errno == E2BIG)
			return end - buffer;
		if (errno == EILSEQ)
			break;
	} while ((count = read_more(utf16, file)) > 0);
	if (count < 0)
		return -1;
	/* The text before a fault comes first, so that its line is known. */
	if (end > buffer || !utf16->left)
		return end - buffer;
	file->fault = g_strdup("the UTF-16 text is damaged or cut short");
	return -1;
}
