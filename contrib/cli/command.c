#include "contrib/cli/command.h"

#include <stdio.h>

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
