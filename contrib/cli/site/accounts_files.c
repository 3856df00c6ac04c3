/* The accounts, as files hold them. */
#include "contrib/cli/command.h"
#include "contrib/cli/site/accounts_reader.h"
#include "contrib/cli/table.h"
#include "contrib/cli/trace/input.h"

static bool read_file(accounts_reader_t *reader, const char *path,
		      GError **error)
{
	g_autoptr(GError) cause = NULL;
	input_t input;
	char *line;

	input_open(&input, path);
	while (input_next_file(&input)) {
		accounts_reader_next_file(reader);
		while (!cause && (line = input_line(&input)))
			if (!accounts_reader_line(reader, line, &cause))
				input_fail(&input, "%s", cause->message);
	}
	input_close(&input);
	if (input.error)
		g_propagate_error(error, input.error);
	return !input.error;
}

/* For a fault that lies in no one line. */
static void blame_all(const char *const *paths, const GError *cause,
		      GError **error)
{
	g_autofree char *names = g_strjoinv(", ", (char **) paths);
	g_autofree char *message =
		g_strdup_printf("%s: %s", names, cause->message);
	g_autofree char *harmless = table_harmless(message);

	g_set_error_literal(error, COMMAND_ERROR, 0, harmless);
}

accounts_t *accounts_read(const char *const *paths, const char *cluster,
			  GError **error)
{
	g_auto(accounts_reader_t) reader = accounts_reader_new(cluster);
	g_autoptr(GError) cause = NULL;
	accounts_t *accounts;

	for (const char *const *path = paths; *path; path++)
		if (!read_file(&reader, *path, error))
			return NULL;
	accounts = accounts_reader_finish(&reader, &cause);
	if (!accounts)
		blame_all(paths, cause, error);
	return accounts;
}
