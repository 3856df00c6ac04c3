#include "contrib/cli/trace/pasted.h"

#include <string.h>

static bool is_bare_prompt(const char *text, size_t length)
{
	if (text[length] && !strchr("\r\n", text[length]))
		return false;
	while (length && text[length - 1] == ' ')
		length--;
	return length && strchr("$#%>", text[length - 1]);
}

bool pasted_is_command(const char *text)
{
	/* A prompt ends before anything that parts or quotes values. */
	size_t length = strcspn(text, "|,;\t\"{=\r\n");

	return memmem(text, length, "$ ", strlen("$ ")) ||
	       memmem(text, length, "sacct -", strlen("sacct -")) ||
	       memmem(text, length, "sacct \\", strlen("sacct \\")) ||
	       is_bare_prompt(text, length);
}

void pasted_skip_rest(input_t *input, const char *line)
{
	while (line && g_str_has_suffix(line, "\\"))
		line = input_line(input);
}

void pasted_skip_commands(input_t *input)
{
	while (!input->error &&
	       pasted_is_command(input->next + strspn(input->next, "\r\n"))) {
		const char *line;

		do
			line = input_line(input);
		while (line && !*line);
		pasted_skip_rest(input, line);
	}
}
