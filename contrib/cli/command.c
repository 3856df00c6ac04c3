#include "contrib/cli/command.h"

#include <errno.h>

int command_fail(int status, const char *format, ...)
{
	g_autofree char *message = NULL;
	va_list args;

	va_start(args, format);
	message = g_strdup_vprintf(format, args);
	va_end(args);
	fprintf(stderr, "%s: %s\n", g_get_prgname(), message);
	return status;
}

bool command_parse(int *argc, char ***argv, const GOptionEntry *entries,
		   const char *operands, const char *summary,
		   const char *examples)
{
	g_autoptr(GOptionContext) context = g_option_context_new(operands);
	g_autoptr(GError) error = NULL;

	g_option_context_set_summary(context, summary);
	g_option_context_set_description(context, examples);
	g_option_context_add_main_entries(context, entries, NULL);
	if (g_option_context_parse(context, argc, argv, &error))
		return true;
	command_fail(STATUS_USAGE, "%s; see --help", error->message);
	return false;
}

bool command_has_no_operand(int argc, char **argv)
{
	if (argc > 1)
		command_fail(STATUS_USAGE, "unexpected '%s'; see --help",
			     argv[1]);
	return argc <= 1;
}

/* g_file_set_contents() would replace a link or a device. */
bool command_write_file(const char *path,
			void (*print)(const void *content, FILE *out),
			const void *content, GError **error)
{
	FILE *out = fopen(path, "w");

	if (out) {
		bool written;

		print(content, out);
		written = !ferror(out);
		if (!fclose(out) && written)
			return true;
	}
	return REFUSE(error, "cannot write %s: %s", path, g_strerror(errno));
}

static void print_text(const void *text, FILE *out)
{
	fputs(text, out);
}

bool command_write_text(const char *path, const char *text, GError **error)
{
	return command_write_file(path, print_text, text, error);
}
