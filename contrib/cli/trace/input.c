#include "contrib/cli/trace/input.h"

#include <string.h>

#include "contrib/cli/command.h"
#include "contrib/cli/table.h"
#include "contrib/cli/trace/trace.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
	BLOCK = 128 << 10,
	SLACK = UTF8_LONGEST_CHARACTER /* for a last character, and a NUL */
};

G_GNUC_PRINTF(2, 0)
static char *format_message(const input_t *input, const char *format,
			    va_list args)
{
	g_autoptr(GString) message = g_string_new(input->name);

	if (input->line)
		g_string_append_printf(message, ":%zu", input->line);
	g_string_append(message, ": ");
	g_string_append_vprintf(message, format, args);
	return table_harmless(message->str);
}

char *input_message(const input_t *input, const char *format, ...)
{
	char *message;
	va_list args;

	va_start(args, format);
	message = format_message(input, format, args);
	va_end(args);
	return message;
}

bool input_fail(input_t *input, const char *format, ...)
{
	g_autofree char *message = NULL;
	va_list args;

	if (input->error)
		return false;
	va_start(args, format);
	message = format_message(input, format, args);
	va_end(args);
	input->error = g_error_new_literal(COMMAND_ERROR, 0, message);
	return false;
}

static void set_name(input_t *input)
{
	const char *member = input->file.member;
	g_autofree char *name =
		member ? g_strdup_printf("%s(%.255s)", input->path, member)
		       : g_strdup(input->path);

	g_free(input->name);
	input->name = table_harmless(name);
	input->line = 0;
}

void input_open(input_t *input, const char *path)
{
	*input = (input_t){ .path = strcmp(path, "-") ? path : "standard input",
			    .size = BLOCK };
	input->buffer = g_malloc(input->size + SLACK);
	set_name(input);
	if (!unpack_open(&input->file, path))
		input_fail(input, "%s", input->file.fault);
}

void input_close(input_t *input)
{
	unpack_close(&input->file);
	utf16_free(input->utf16);
	g_free(input->buffer);
	g_free(input->name);
}

/* Takes in what was read to the end of the buffer. */
static bool accept_block(input_t *input, ssize_t count)
{
	char *nul;

	if (count < 0) {
		input->line += input->line || input->utf16;
		return input_fail(input, "%s", input->file.fault);
	}
	nul = memchr(input->end, '\0', count);
	for (; nul && input->is_log;
	     nul = memchr(nul, '\0', input->end + count - nul))
		*nul = '\n';
	if (!nul) {
		input->end += count;
		return true;
	}
	input->line++;
	for (const char *at = input->next; at < nul; at++)
		input->line += *at == '\n';
	return input_fail(input, "a NUL byte; a history is text in UTF-8, or "
				 "in UTF-16 with a byte order mark");
}

static bool choose_encoding(input_t *input)
{
	ssize_t count = unpack_read(&input->file, input->end, UTF16_MARK_SIZE);

	utf16_free(input->utf16);
	input->utf16 = NULL;
	if (count < UTF16_MARK_SIZE || !utf16_is_mark(input->end))
		return accept_block(input, count);
	input->utf16 = utf16_new(input->end);
	return input->utf16 || input_fail(input, "cannot load iconv's UTF-16");
}

static bool fail_as_empty(input_t *input)
{
	return !input->is_log && input_fail(input, "the file is empty");
}

static bool begin_text(input_t *input)
{
	input->next = input->end = input->buffer;
	if (choose_encoding(input))
		input_fill(input);
	if (input->error || input->next == input->end)
		return fail_as_empty(input);
	if (g_str_has_prefix(input->next, BYTE_ORDER_MARK))
		input->next += strlen(BYTE_ORDER_MARK);
	input->newline = strchr(input->next, '\r') && !strchr(input->next, '\n')
				 ? '\r'
				 : '\n';
	return true;
}

bool input_next_file(input_t *input)
{
	bool found;

	if (input->error)
		return false;
	found = unpack_next(&input->file);
	set_name(input);
	if (found)
		return begin_text(input);
	if (input->file.fault)
		return input_fail(input, "%s", input->file.fault);
	return !input->next && fail_as_empty(input);
}

bool input_fill(input_t *input)
{
	size_t kept = input->end - input->next;
	size_t room;
	ssize_t count;

	if (input->error)
		return false;
	if (kept > TRACE_MAX_RECORD) {
		input->line++;
		return input_fail(input, "a record is longer than %d MiB",
				  TRACE_MAX_RECORD >> 20);
	}
	memmove(input->buffer, input->next, kept);
	if (kept > input->size / 2) {
		input->size = MIN(2 * input->size, TRACE_MAX_RECORD + 1);
		input->buffer = g_realloc(input->buffer, input->size + SLACK);
	}
	input->next = input->buffer;
	input->end = input->buffer + kept;
	room = input->size - kept;
	count = input->utf16 ? utf16_read(input->utf16, &input->file,
					  input->end, room + SLACK - 1)
			     : unpack_read(&input->file, input->end, room);
	accept_block(input, count);
	*input->end = '\0';
	return count > 0 && !input->error;
}

char *input_line(input_t *input)
{
	char *line, *stop;

	do
		stop = memchr(input->next, input->newline,
			      input->end - input->next);
	while (!stop && input_fill(input));
	if (input->error || input->next == input->end)
		return NULL;
	line = input->next;
	input->line_is_open = !stop;
	input->next = stop ? stop + 1 : input->end;
	if (!stop)
		stop = input->end;
	while (stop > line && stop[-1] == '\r')
		stop--;
	*stop = '\0';
	input->line++;
	return line;
}
