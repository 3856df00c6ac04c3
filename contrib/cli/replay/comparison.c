#include "contrib/cli/replay/comparison.h"

#include <math.h>

#include "contrib/cli/replay/policy_baselines.h"

/* clang-format off */
#define FIGURE_COLUMNS \
	{ "jobs", "Jobs", COLUMN_COUNT }, \
	{ "wait_mean", "Mean wait", COLUMN_DURATION }, \
	{ "wait_p95", "p95", COLUMN_DURATION }, \
	{ "wait_max", "Longest", COLUMN_DURATION }, \
	{ "wait_cpu_weighted", "Per CPU", COLUMN_DURATION }, \
	{ "slowdown_mean", "Slowdown", COLUMN_NUMBER }, \
	{ "moved_share", "Moved", COLUMN_SHARE }, \
	{ "utilisation", "Used", COLUMN_SHARE }
/* clang-format on */

comparison_t *comparison_new(const replay_setup_t *setup, const sizes_t *sizes)
{
	comparison_t *comparison = g_new0(comparison_t, 1);

	comparison->setup = setup;
	comparison->sizes = sizes;
	comparison->outcomes = g_array_new(false, false, sizeof(outcome_t));
	return comparison;
}

void comparison_free(comparison_t *comparison)
{
	if (!comparison)
		return;
	for (size_t i = 0; i < comparison->outcomes->len; i++)
		g_free(comparison_at(comparison, i)->summary);
	g_array_unref(comparison->outcomes);
	g_free(comparison);
}

void comparison_add(comparison_t *comparison, const replay_result_t *result)
{
	outcome_t outcome = { result->policy,
			      summary_new(comparison->setup, result) };

	g_array_append_val(comparison->outcomes, outcome);
	comparison->too_wide = result->too_wide;
}

char *comparison_notes(const comparison_t *comparison)
{
	const trace_t *trace = comparison->setup->trace;
	GString *notes = g_string_new("");

	g_string_append_printf(notes, "Jobs replayed: %zu\n",
			       trace->jobs->len - comparison->too_wide);
	for (int i = 0; i < SKIP_REASONS; i++)
		if (trace->skipped[i])
			g_string_append_printf(notes, "Left out: %zu (%s)\n",
					       trace->skipped[i],
					       trace_skip_reasons[i].meaning);
	if (comparison->too_wide)
		g_string_append_printf(
			notes, "Left out: %zu (wider than their partition)\n",
			comparison->too_wide);
	if (trace->assumed_limits)
		g_string_append_printf(notes,
				       "Time limit assumed, as none is "
				       "recorded: %zu\n",
				       trace->assumed_limits);
	return g_string_free(notes, false);
}

table_t *comparison_sizes(const comparison_t *comparison)
{
	static const table_column_t columns[] = {
		{ "name", "Partition", COLUMN_TEXT },
		{ "cpus", "CPUs", COLUMN_COUNT },
		{ "source", "Size from", COLUMN_TEXT },
	};
	const sizes_t *sizes = comparison->sizes;
	table_t *table = table_new(columns, G_N_ELEMENTS(columns));

	for (size_t i = 0; i < sizes->names->len; i++) {
		table_add_text(table, sizes->names->pdata[i]);
		table_add_number(table, comparison->setup->cpus[i]);
		table_add_text(table, sizes->sources->pdata[i]);
	}
	return table;
}

static void add_figures(table_t *table, const char *name,
			const figures_t *figures)
{
	table_add_text(table, name);
	table_add_number(table, figures->jobs);
	table_add_number(table, figures->wait_mean);
	table_add_number(table, figures->wait_p95);
	table_add_number(table, figures->wait_max);
	table_add_number(table, figures->wait_cpu_weighted);
	table_add_number(table, figures->slowdown_mean);
	table_add_number(table, figures->moved_share);
	table_add_number(table, figures->utilisation);
}

table_t *comparison_policies(const comparison_t *comparison)
{
	static const table_column_t columns[] = {
		{ "policy", "Policy", COLUMN_TEXT },
		FIGURE_COLUMNS,
	};
	table_t *table = table_new(columns, G_N_ELEMENTS(columns));

	for (size_t i = 0; i < comparison->outcomes->len; i++) {
		const outcome_t *outcome = comparison_at(comparison, i);

		add_figures(table, outcome->policy->name,
			    &outcome->summary->all);
	}
	return table;
}

const outcome_t *comparison_find(const comparison_t *comparison,
				 const policy_t *policy)
{
	for (size_t i = 0; i < comparison->outcomes->len; i++)
		if (comparison_at(comparison, i)->policy == policy)
			return comparison_at(comparison, i);
	return NULL;
}

static double wait_alone(const comparison_t *comparison, size_t partition)
{
	const outcome_t *alone = comparison_find(comparison, &policy_none);

	return alone ? alone->summary->partitions[partition].wait_mean : NAN;
}

table_t *comparison_partitions(const comparison_t *comparison, size_t outcome)
{
	static const table_column_t columns[] = {
		{ "name", "Partition", COLUMN_TEXT },
		FIGURE_COLUMNS,
		{ "lent_share", "Lent", COLUMN_SHARE },
		{ "wait_added", "Added wait", COLUMN_DURATION },
	};
	const summary_t *summary = comparison_at(comparison, outcome)->summary;
	const GPtrArray *names = comparison->sizes->names;
	table_t *table = table_new(columns, G_N_ELEMENTS(columns));

	for (size_t i = 0; i < names->len; i++) {
		const figures_t *figures = &summary->partitions[i];

		add_figures(table, names->pdata[i], figures);
		table_add_number(table, figures->lent_share);
		table_add_number(table, figures->wait_mean -
						wait_alone(comparison, i));
	}
	return table;
}

/* These two take the table over. */
static void print_table(table_t *table, FILE *out)
{
	table_print(table, TABLE_TEXT, true, out);
	table_free(table);
}

static json_object *json_of_table(table_t *table)
{
	json_object *rows = table_to_json(table);

	table_free(table);
	return rows;
}

void comparison_print(const comparison_t *comparison, FILE *out)
{
	g_autofree char *notes = comparison_notes(comparison);

	fprintf(out, "%s\n", notes);
	print_table(comparison_sizes(comparison), out);
	for (size_t i = 0; i < comparison->outcomes->len; i++) {
		const outcome_t *outcome = comparison_at(comparison, i);

		fprintf(out, "\n%s: %s\n", outcome->policy->name,
			outcome->policy->summary);
		print_table(comparison_partitions(comparison, i), out);
		if (outcome->policy->predicts && outcome->summary->all.jobs)
			fprintf(out,
				"Predicted run times are off by a factor of "
				"%.2f on average.\n",
				outcome->summary->prediction_factor);
	}
	fputc('\n', out);
	print_table(comparison_policies(comparison), out);
}

static json_object *left_out_to_json(const comparison_t *comparison)
{
	json_object *counts = json_object_new_object();

	for (int i = 0; i < SKIP_REASONS; i++)
		json_object_object_add(
			counts, trace_skip_reasons[i].key,
			json_object_new_uint64(
				comparison->setup->trace->skipped[i]));
	json_object_object_add(counts, "too_wide",
			       json_object_new_uint64(comparison->too_wide));
	return counts;
}

json_object *comparison_to_json(const comparison_t *comparison)
{
	json_object *document = json_object_new_object();
	json_object *policies = json_of_table(comparison_policies(comparison));

	for (size_t i = 0; i < comparison->outcomes->len; i++) {
		json_object *policy = json_object_array_get_idx(policies, i);
		const summary_t *summary =
			comparison_at(comparison, i)->summary;

		json_object_object_add(
			policy, "prediction_factor",
			table_json_number(summary->prediction_factor));
		json_object_object_add(
			policy, "prediction_error",
			table_json_number(summary->prediction_error));
		json_object_object_add(
			policy, "partitions",
			json_of_table(comparison_partitions(comparison, i)));
	}
	json_object_object_add(document, "policies", policies);
	json_object_object_add(document, "sizes",
			       json_of_table(comparison_sizes(comparison)));
	json_object_object_add(document, "skipped",
			       left_out_to_json(comparison));
	json_object_object_add(
		document, "assumed_limits",
		json_object_new_uint64(
			comparison->setup->trace->assumed_limits));
	return document;
}
