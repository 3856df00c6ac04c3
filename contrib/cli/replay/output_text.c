/* A comparison as paragraphs and tables. */
#include <string.h>

#include "contrib/cli/replay/idle_routes.h"
#include "contrib/cli/replay/output.h"
#include "contrib/cli/replay/tables.h"
#include "contrib/cli/replay/verdict.h"

enum {
	LINE_WIDTH = 79
};

/* Breaks lines only between sentences, so that each can be searched for. */
static void print_sentences(const char *text, FILE *out)
{
	g_auto(GStrv) sentences = g_strsplit(text, ". ", 0);
	size_t column = 0;

	for (char **sentence = sentences; *sentence; sentence++) {
		bool breaks = column + strlen(*sentence) + 2 > LINE_WIDTH;

		if (column)
			fputc(breaks ? '\n' : ' ', out);
		column = (breaks ? 0 : column) + strlen(*sentence) + 2;
		fprintf(out, "%s%s", *sentence, sentence[1] ? "." : "\n\n");
	}
}

static void print_line(const char *before, const char *text, FILE *out)
{
	g_autofree char *harmless = table_harmless(text);

	fprintf(out, "%s%s\n", before, harmless);
}

static void print_notes(const comparison_t *comparison, FILE *out)
{
	g_auto(GStrv) notes = comparison_notes(comparison);

	for (char **note = notes; *note; note++)
		print_line("", *note, out);
}

/* Takes the table over, which may be NULL. */
static void print_table(const char *heading, table_t *table, FILE *out)
{
	if (!table)
		return;
	fprintf(out, "\n%s", heading);
	table_print(table, TABLE_TEXT, true, out);
	table_free(table);
}

static void print_policy(const comparison_t *comparison, size_t index,
			 FILE *out)
{
	const outcome_t *outcome = comparison_at(comparison, index);
	const summary_t *summary = outcome->summary;
	g_autofree char *heading = g_strdup_printf(
		"%s: %s\n", outcome->policy->name, outcome->policy->summary);

	print_table(heading, comparison_partitions(comparison, index), out);
	if (outcome->policy->predicts && summary->all.jobs)
		fprintf(out,
			"Predicted run times are off by a factor of %.2f on "
			"average.\n",
			summary->prediction_factor);
}

static void print_idle_routes(const comparison_t *comparison, FILE *out)
{
	g_autoptr(GArray) idle = idle_routes_find(comparison);

	if (idle->len)
		fputs("\nRoutes that carried no job under spillway:\n", out);
	for (guint i = 0; i < idle->len; i++) {
		g_autofree char *line = idle_routes_describe(
			comparison, &g_array_index(idle, idle_routes_t, i));

		print_line("  ", line, out);
	}
}

void comparison_print(const comparison_t *comparison, const char *offer,
		      FILE *out)
{
	g_autofree char *verdict = verdict_text(comparison, false);

	print_sentences(verdict, out);
	print_notes(comparison, out);
	print_table("", comparison_sizes(comparison), out);
	print_table("", comparison_recorded(comparison), out);
	for (size_t i = 0; i < comparison->outcomes->len; i++)
		print_policy(comparison, i, out);
	print_idle_routes(comparison, out);
	if (offer && comparison->routes)
		print_line("\nFor slurm.conf:\n  SchedulerType=sched/spillway\n"
			   "  SchedulerParameters=",
			   offer, out);
	print_table("Mean waits:\n", comparison_classes(comparison), out);
	print_table("Jobs with GPUs:\n", comparison_gpus(comparison), out);
	print_table("Preemption and second queues:\n",
		    comparison_costs(comparison), out);
	print_table("", comparison_policies(comparison), out);
}
