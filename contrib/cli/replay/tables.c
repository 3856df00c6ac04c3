#include "contrib/cli/replay/tables.h"

#include <math.h>

#include "contrib/cli/replay/policy_baselines.h"

/* clang-format off */
#define WAIT_COLUMNS \
	{ "jobs", "Jobs", COLUMN_COUNT }, \
	{ "wait_mean", "Mean wait", COLUMN_DURATION }, \
	{ "wait_p95", "p95", COLUMN_DURATION }, \
	{ "wait_max", "Longest", COLUMN_DURATION }, \
	{ "wait_cpu_weighted", "Per CPU", COLUMN_DURATION }, \
	{ "slowdown_mean", "Slowdown", COLUMN_NUMBER }, \
	{ "moved_share", "Moved", COLUMN_SHARE }
/* clang-format on */

static void add_waits(table_t *table, const char *name,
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
}

static void note_left_out(GPtrArray *notes, size_t count, const char *why)
{
	if (count)
		g_ptr_array_add(notes, g_strdup_printf("Left out: %zu (%s)",
						       count, why));
}

static void note_site(GPtrArray *notes, const site_t *site)
{
	GString *line = g_string_new("");
	int nodes;
	resources_t size = site_size(site, &nodes);

	g_string_printf(line, "Cluster: %.0f CPUs", size.cpus);
	if (size.gpus > 0)
		g_string_append_printf(line, " and %.0f GPUs", size.gpus);
	if (site->file)
		g_string_append_printf(line, " on %d nodes, from %s", nodes,
				       site->file);
	g_ptr_array_add(notes, g_string_free(line, false));
	for (guint i = 0; i < site->notes->len; i++)
		g_ptr_array_add(notes, g_strdup(site->notes->pdata[i]));
}

GStrv comparison_notes(const comparison_t *comparison)
{
	const trace_t *trace = comparison->setup->trace;
	GPtrArray *notes = g_ptr_array_new();

	g_ptr_array_add(
		notes,
		g_strdup_printf(
			"Jobs replayed: %zu",
			comparison_at(comparison, 0)->summary->all.jobs));
	for (int i = 0; i < SKIP_REASONS; i++)
		note_left_out(notes, trace->skipped[i],
			      trace_skip_reasons[i].meaning);
	note_left_out(notes, comparison->too_wide,
		      comparison->setup->site->has_real_nodes
			      ? "their partition lacks the CPUs, memory or GPUs"
			      : "wider than their partition");
	note_left_out(notes, comparison->no_partition,
		      "their partition has no nodes in slurm.conf");
	if (trace->assumed_limits)
		g_ptr_array_add(
			notes,
			g_strdup_printf(
				"Time limit assumed, as none is recorded: %zu",
				trace->assumed_limits));
	note_site(notes, comparison->setup->site);
	g_ptr_array_add(notes, NULL);
	return (GStrv) g_ptr_array_free(notes, false);
}

table_t *comparison_sizes(const comparison_t *comparison)
{
	static const table_column_t columns[] = {
		{ "name", "Partition", COLUMN_TEXT },
		{ "cpus", "CPUs", COLUMN_COUNT },
		{ "gpus", "GPUs", COLUMN_COUNT },
		{ "max_time", "Time limit", COLUMN_DURATION },
		{ "source", "Size from", COLUMN_TEXT },
	};
	const site_t *site = comparison->setup->site;
	table_t *table = table_new(columns, G_N_ELEMENTS(columns));

	for (int i = 0; i < (int) site->partitions->len; i++) {
		const site_partition_t *partition = site_partition(site, i);

		table_add_text(table, partition->name);
		table_add_number(table, partition->size.cpus);
		table_add_number(table, partition->size.gpus);
		table_add_number(table, isinf(partition->max_time)
						? NAN
						: partition->max_time);
		table_add_text(table, partition->source);
	}
	return table;
}

table_t *comparison_policies(const comparison_t *comparison)
{
	static const table_column_t columns[] = {
		{ "policy", "Policy", COLUMN_TEXT },
		WAIT_COLUMNS,
		{ "utilisation", "Used", COLUMN_SHARE },
	};
	table_t *table = table_new(columns, G_N_ELEMENTS(columns));

	for (size_t i = 0; i < comparison->outcomes->len; i++) {
		const outcome_t *outcome = comparison_at(comparison, i);

		add_waits(table, outcome->policy->name, &outcome->summary->all);
		table_add_number(table, outcome->summary->all.utilisation);
	}
	return table;
}

table_t *comparison_partitions(const comparison_t *comparison, size_t outcome)
{
	static const table_column_t columns[] = {
		{ "name", "Partition", COLUMN_TEXT },
		WAIT_COLUMNS,
		{ "utilisation", "Used", COLUMN_SHARE },
		{ "lent_share", "Lent", COLUMN_SHARE },
		{ "wait_added", "Added wait", COLUMN_DURATION },
		{ "gpu_utilisation", "GPUs used", COLUMN_SHARE },
	};
	const summary_t *summary = comparison_at(comparison, outcome)->summary;
	const summary_t *alone = comparison_find(comparison, &policy_none);
	bool has_gpus = summary->with_gpus.jobs;
	table_t *table = table_new(columns, G_N_ELEMENTS(columns) - !has_gpus);

	for (int i = 0; i < comparison->setup->settings->partition_count; i++) {
		const figures_t *figures = &summary->partitions[i];

		add_waits(table, comparison_name(comparison, i), figures);
		table_add_number(table, figures->utilisation);
		table_add_number(table, figures->lent_share);
		table_add_number(table,
				 alone ? figures->wait_mean -
						 alone->partitions[i].wait_mean
				       : NAN);
		if (has_gpus)
			table_add_number(table, figures->gpu_utilisation);
	}
	return table;
}

table_t *comparison_recorded(const comparison_t *comparison)
{
	static const table_column_t columns[] = {
		{ "name", "Partition", COLUMN_TEXT },
		{ "jobs", "Jobs", COLUMN_COUNT },
		{ "wait_recorded", "Recorded mean wait", COLUMN_DURATION },
		{ "wait_none", "Simulated under none", COLUMN_DURATION },
	};
	const summary_t *alone = comparison_find(comparison, &policy_none);
	table_t *table;

	if (!alone || !alone->all.recorded_jobs)
		return NULL;
	table = table_new(columns, G_N_ELEMENTS(columns));
	for (int i = 0; i < comparison->setup->settings->partition_count; i++) {
		const figures_t *figures = &alone->partitions[i];

		if (!figures->recorded_jobs)
			continue;
		table_add_text(table, comparison_name(comparison, i));
		table_add_number(table, figures->recorded_jobs);
		table_add_number(table, figures->recorded_wait);
		table_add_number(table, figures->replayed_wait);
	}
	return table;
}

table_t *comparison_gpus(const comparison_t *comparison)
{
	static const table_column_t columns[] = {
		{ "policy", "Policy", COLUMN_TEXT },
		WAIT_COLUMNS,
		{ "gpu_utilisation", "GPUs used", COLUMN_SHARE },
	};
	table_t *table;

	if (!comparison_at(comparison, 0)->summary->with_gpus.jobs)
		return NULL;
	table = table_new(columns, G_N_ELEMENTS(columns));
	for (size_t i = 0; i < comparison->outcomes->len; i++) {
		const outcome_t *outcome = comparison_at(comparison, i);

		add_waits(table, outcome->policy->name,
			  &outcome->summary->with_gpus);
		table_add_number(table, outcome->summary->all.gpu_utilisation);
	}
	return table;
}

table_t *comparison_costs(const comparison_t *comparison)
{
	static const table_column_t columns[] = {
		{ "policy", "Policy", COLUMN_TEXT },
		{ "preemptions", "Preemptions", COLUMN_COUNT },
		{ "recalls", "Recalls", COLUMN_COUNT },
		{ "lost_hours", "Lost CPU hours", COLUMN_COUNT },
		{ "queued_twice_share", "Queued twice", COLUMN_SHARE },
	};
	g_autoptr(table_t) table = table_new(columns, G_N_ELEMENTS(columns));
	bool has_costs = false;

	for (size_t i = 0; i < comparison->outcomes->len; i++) {
		const outcome_t *outcome = comparison_at(comparison, i);
		const summary_t *summary = outcome->summary;

		has_costs |=
			summary->preemptions || summary->queued_twice_share > 0;
		table_add_text(table, outcome->policy->name);
		table_add_number(table, summary->preemptions);
		table_add_number(table, summary->recalls);
		table_add_number(table, round(summary->lost_work / 3600));
		table_add_number(table, summary->queued_twice_share);
	}
	return has_costs ? g_steal_pointer(&table) : NULL;
}

/* The classes of width come first, and then those of users. */
static const figures_t *class_figures(const comparison_t *comparison,
				      size_t outcome, int kind)
{
	const summary_t *summary = comparison_at(comparison, outcome)->summary;

	return kind < WIDTH_CLASSES ? &summary->by_width[kind]
				    : &summary->by_user[kind - WIDTH_CLASSES];
}

table_t *comparison_classes(const comparison_t *comparison)
{
	size_t count = comparison->outcomes->len;
	table_column_t *columns;
	table_t *table;

	if (!comparison_at(comparison, 0)->summary->all.jobs)
		return NULL;
	columns = g_new(table_column_t, count + 2);
	columns[0] = (table_column_t){ "class", "Jobs of", COLUMN_TEXT };
	columns[1] = (table_column_t){ "jobs", "Jobs", COLUMN_COUNT };
	for (size_t i = 0; i < count; i++)
		columns[i + 2] = (table_column_t){
			comparison_at(comparison, i)->policy->name, NULL,
			COLUMN_DURATION
		};
	table = table_new(columns, count + 2);
	g_free(columns);
	for (int kind = 0; kind < WIDTH_CLASSES + USER_CLASSES; kind++) {
		if (!class_figures(comparison, 0, kind)->jobs)
			continue;
		table_add_text(
			table,
			kind < WIDTH_CLASSES
				? width_classes[kind].label
				: user_classes[kind - WIDTH_CLASSES].label);
		table_add_number(table,
				 class_figures(comparison, 0, kind)->jobs);
		for (size_t i = 0; i < count; i++)
			table_add_number(
				table,
				class_figures(comparison, i, kind)->wait_mean);
	}
	return table;
}

static table_t *table_of_classes(const job_class_t *classes,
				 const figures_t *figures, int count)
{
	static const table_column_t columns[] = {
		{ "class", "Jobs of", COLUMN_TEXT },
		WAIT_COLUMNS,
	};
	table_t *table = table_new(columns, G_N_ELEMENTS(columns));

	for (int i = 0; i < count; i++)
		if (figures[i].jobs)
			add_waits(table, classes[i].key, &figures[i]);
	return table;
}

table_t *comparison_widths(const summary_t *summary)
{
	return table_of_classes(width_classes, summary->by_width,
				WIDTH_CLASSES);
}

table_t *comparison_users(const summary_t *summary)
{
	return table_of_classes(user_classes, summary->by_user, USER_CLASSES);
}
