#include "contrib/cli/trace/input.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "contrib/cli/command.h"
#include "contrib/cli/table.h"
#include "contrib/cli/trace/trace.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
	BLOCK = 128 << 10
};

bool input_fail(input_t *input, const char *format, ...)
{
	g_autoptr(GString) message = NULL;
	g_autofree char *harmless = NULL;
	va_list args;

	if (input->error)
		return false;
	message = g_string_new(input->name);
	if (input->line)
		g_string_append_printf(message, ":%zu", input->line);
	g_string_append(message, ": ");
	va_start(args, format);
	g_string_append_vprintf(message, format, args);
	va_end(args);
	harmless = table_harmless(message->str);
	input->error = g_error_new_literal(COMMAND_ERROR, 0, harmless);
	return false;
}

bool input_open(input_t *input, const char *path)
{
	bool is_stdin = !strcmp(path, "-");

	*input = (input_t){ .name = is_stdin ? "standard input" : path };
	input->file =
		is_stdin ? gzdopen(dup(STDIN_FILENO), "r") : gzopen(path, "r");
	if (!input->file)
		return input_fail(input, "%s", g_strerror(errno));
	gzbuffer(input->file, BLOCK / 4);
	input->size = BLOCK;
	input->next = input->end = input->buffer = g_malloc(input->size + 1);
	if (!input_fill(input))
		return input_fail(input, "the file is empty");
	if (g_str_has_prefix(input->next, BYTE_ORDER_MARK))
		input->next += strlen(BYTE_ORDER_MARK);
	input->newline = strchr(input->next, '\r') && !strchr(input->next, '\n')
				 ? '\r'
				 : '\n';
	return true;
}

void input_close(input_t *input)
{
	gzclose(input->file);
	g_free(input->buffer);
}

static bool check_block(input_t *input, const char *block, int count)
{
	const char *nul;
	int status;

	gzerror(input->file, &status);
	if (status == Z_ERRNO)
		return input_fail(input, "%s", g_strerror(errno));
	if (count < 0 || status != Z_OK)
		return input_fail(input, "the gzip data is %s",
				  status == Z_BUF_ERROR ? "cut short"
							: "damaged");
	nul = memchr(block, '\0', count);
	if (!nul)
		return true;
	input->line++;
	for (const char *at = input->next; at < nul; at++)
		input->line += *at == '\n';
	return input_fail(input, "a NUL byte; a history is UTF-8 text, plain "
				 "or gzipped");
}

bool input_fill(input_t *input)
{
	size_t kept = input->end - input->next;
	int count;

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
		input->buffer = g_realloc(input->buffer, input->size + 1);
	}
	input->next = input->buffer;
	input->end = input->buffer + kept;
	count = gzread(input->file, input->end, input->size - kept);
	if (check_block(input, input->end, count))
		input->end += count;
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
	input->next = stop ? stop + 1 : input->end;
	if (!stop)
		stop = input->end;
	while (stop > line && stop[-1] == '\r')
		stop--;
	*stop = '\0';
	input->line++;
	return line;
}
