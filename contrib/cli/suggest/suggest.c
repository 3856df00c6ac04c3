#include "contrib/cli/suggest/suggest.h"

#include <string.h>

#include "contrib/cli/command.h"
#include "contrib/cli/conf_reader.h"

enum {
	COLUMNS = 80
};

/* clang-format off */
static const char summary[] =
	"Prints the lines to add at the end of slurm.conf: guest partitions, groups,\n"
	"routes and options, each with what it costs whom. It changes no file, and asks\n"
	"no daemon. The file is SLURM_CONF, or Slurm's own, unless one is given.";

static const char examples[] =
	"Examples:\n"
	"  spillway suggest\n"
	"  spillway suggest draft.conf >>draft.conf && spillway check draft.conf\n";
/* clang-format on */

/* Each line starts with prefix. A name in prose cannot end the comment. */
static void add_paragraph(GString *text, const char *prefix, const char *prose)
{
	g_autofree char *harmless = table_harmless(prose);
	g_auto(GStrv) words = g_strsplit(harmless, " ", 0);
	size_t column = 0;

	for (char **word = words; *word; word++) {
		if (column && column + 1 + strlen(*word) > COLUMNS) {
			g_string_append_c(text, '\n');
			column = 0;
		}
		g_string_append_printf(text, "%s %s", column ? "" : prefix,
				       *word);
		column += (column ? 0 : strlen(prefix)) + 1 + strlen(*word);
	}
	g_string_append_c(text, '\n');
}

static void add_comment(GString *text, const char *prefix, const char *prose)
{
	g_auto(GStrv) paragraphs = g_strsplit(prose, "\n", 0);

	for (char **paragraph = paragraphs; *paragraph; paragraph++)
		add_paragraph(text, prefix, *paragraph);
}

/* These are explained one by one, and then stand in one line together. */
static bool is_an_option(json_object *suggestion)
{
	return g_str_has_prefix(document_text(suggestion, "text"), "spillway_");
}

/* Each of Spillway's options gets a line of its own. */
static void add_line(GString *text, const char *line)
{
	g_auto(GStrv) options = g_strsplit(line, ",spillway_", 0);
	g_autofree char *folded = g_strjoinv(",\\\nspillway_", options);

	g_string_append_printf(text, "%s\n", folded);
}

/*
 * A blank line comes first, which also ends the last line of a file that lacks
 * its newline. Options with the same comment stand together above it.
 */
static void add_suggestions(GString *text, json_object *suggestions)
{
	json_object *suggestion;
	bool is_stacked = false;

	document_each (suggestion, suggestions) {
		json_object *next =
			document_item(suggestions, suggestion_at + 1);
		const char *comment = document_text(suggestion, "comment");
		const char *line = document_text(suggestion, "text");

		if (!is_stacked)
			g_string_append_c(text, '\n');
		if (is_an_option(suggestion)) {
			add_comment(text, "#", line);
			is_stacked = document_says(next, "comment", comment);
			if (!is_stacked)
				add_comment(text, "#  ", comment);
			continue;
		}
		add_comment(text, "#", comment);
		if (*line)
			add_line(text, line);
	}
}

int suggest_command(int argc, char **argv)
{
	g_autoptr(GString) text = g_string_new("");
	g_autoptr(json_object) report = NULL;
	g_autofree char *complaints = NULL;
	g_auto(GStrv) lines = NULL;
	gboolean json = false;
	/* clang-format off */
	const GOptionEntry entries[] = {
		{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL },
		{ 0 }
	};
	/* clang-format on */

	if (!command_parse(&argc, &argv, entries, "[slurm.conf]", summary,
			   examples))
		return STATUS_USAGE;
	if (argc > 2)
		return command_fail(STATUS_USAGE, "give one file; see --help");
	report = conf_reader_ask("suggest", argc > 1 ? argv[1] : NULL,
				 &complaints);
	lines = conf_reader_lines(complaints);
	for (char **line = lines; !report && *line; line++) {
		g_autofree char *harmless = table_harmless(*line);

		command_fail(STATUS_FAILED, "%s", harmless);
	}
	if (!report)
		return STATUS_FAILED;
	add_suggestions(text, document_member(report, "suggestions"));
	json_object_object_add(report, "text", table_json_text(text->str));
	if (json)
		table_print_json(g_steal_pointer(&report), stdout);
	else
		fputs(text->str, stdout);
	return STATUS_OK;
}
