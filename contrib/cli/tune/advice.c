#include "contrib/cli/tune/advice.h"

#include "contrib/cli/table.h"
#include "model/rule.h"

static const table_column_t columns[] = {
	{ "name", "partition", COLUMN_TEXT },
	{ "cpus", "CPUs", COLUMN_COUNT },
	{ "phi", NULL, COLUMN_NUMBER },
	{ "slots", NULL, COLUMN_NUMBER },
	{ "t1", "T1", COLUMN_SHARE },
	{ "t2", "T2", COLUMN_SHARE },
	{ "v", NULL, COLUMN_COUNT },
	{ "wait_unbalanced", "wait alone", COLUMN_DURATION },
	{ "wait", NULL, COLUMN_DURATION },
	{ "moved_share", "moved", COLUMN_SHARE },
	{ "lent_share", "lent", COLUMN_SHARE },
};

static knobs_t knobs_of(const advice_t *advice, int i)
{
	const tuned_partition_t *partition = &advice->partitions[i];

	return rule_effective_knobs(
		settings_knobs(&advice->settings->partitions[i],
			       partition->knobs, partition->capacity.cpus));
}

/* A wait of 1e-40 s is none. */
static void add_figure(table_t *table, double number)
{
	table_add_number(table, number < 1e-9 ? 0 : number);
}

static table_t *make_table(const advice_t *advice)
{
	table_t *table = table_new(columns, G_N_ELEMENTS(columns));

	for (int i = 0; i < advice->settings->partition_count; i++) {
		const tuned_partition_t *partition = &advice->partitions[i];
		const forecast_t *forecast = &partition->forecast;
		knobs_t knobs = knobs_of(advice, i);
		const double numbers[] = {
			partition->capacity.cpus,
			partition->phi,
			forecast->slots,
			knobs.t1,
			knobs.t2,
			knobs.neighbours,
			forecast->wait_alone,
			forecast->wait,
			forecast->moved_share,
			forecast->lent,
		};

		table_add_text(table, advice->settings->partitions[i].name);
		for (size_t k = 0; k < G_N_ELEMENTS(numbers); k++)
			add_figure(table, numbers[k]);
	}
	return table;
}

/* Each of these returns NULL for a knob that no route brings into play. */

static const char *why_t1(const advice_t *advice, int i)
{
	const partition_settings_t *settings = &advice->settings->partitions[i];
	const tuned_partition_t *partition = &advice->partitions[i];
	const forecast_t *forecast = &partition->forecast;

	if (!settings->take_count)
		return NULL;
	if (settings->t1.kind != THRESHOLD_AUTO)
		return "T1 is fixed";
	if (forecast->lent <= forecast->borrowed + 1e-6 &&
	    partition->knobs.t1 == 1)
		return "T1 stays: it lends no more than it borrows";
	if (forecast->wait - forecast->wait_alone > settings->owner_wait)
		return "T1 is at its lowest: guests still add more than "
		       "owner_wait";
	return partition->knobs.t1 < 1
		       ? "T1 is lowered: guests would add more than owner_wait"
		       : "T1 stays: guests add less than owner_wait";
}

static const char *why_t2(const advice_t *advice, int i)
{
	const partition_settings_t *settings = &advice->settings->partitions[i];
	const tuned_partition_t *partition = &advice->partitions[i];

	if (!settings->give_count)
		return NULL;
	if (settings->t2.kind != THRESHOLD_AUTO)
		return "T2 is fixed";
	if (partition->status == TUNER_SATURATED)
		return "T2 stays: no setting is stable";
	return partition->knobs.t2 > 1
		       ? "T2 is raised: a short wait costs less than a move"
		       : "T2 stays: holding jobs back would save next to "
			 "nothing";
}

static const char *why_v(const advice_t *advice, int i)
{
	const partition_settings_t *settings = &advice->settings->partitions[i];

	if (settings->give_count < 2)
		return NULL;
	if (settings->neighbours != NEIGHBOURS_AUTO)
		return "v is fixed";
	return knobs_of(advice, i).neighbours < settings->give_count
		       ? "v is cut: more neighbours would save less than their "
			 "probes cost"
		       : "v is all: fewer neighbours would save next to "
			 "nothing";
}

static const char *why_saturated(const advice_t *advice, int i)
{
	return isinf(advice->partitions[i].forecast.wait)
		       ? "it is saturated: its routes cannot carry its load"
		       : NULL;
}

static const char *(*const whys[])(const advice_t *, int) = { why_t1, why_t2,
							      why_v,
							      why_saturated };

static void append_fixed(GString *line, const advice_t *advice, int i)
{
	const partition_settings_t *settings = &advice->settings->partitions[i];
	knobs_t knobs = knobs_of(advice, i);

	if (why_t1(advice, i))
		g_string_append_printf(line, ",spillway_t1@%s=%g%%",
				       settings->name, 100 * knobs.t1);
	if (why_t2(advice, i))
		g_string_append_printf(line, ",spillway_t2@%s=%g%%",
				       settings->name, 100 * knobs.t2);
	if (why_v(advice, i))
		g_string_append_printf(line, ",spillway_neighbours@%s=%d",
				       settings->name, knobs.neighbours);
}

static char *conf_line(const advice_t *advice, bool fixed)
{
	g_autoptr(GString) line = g_string_new("SchedulerParameters=");

	g_string_append(line, advice->params);
	for (int i = 0; fixed && i < advice->settings->partition_count; i++)
		append_fixed(line, advice, i);
	return table_harmless(line->str);
}

enum {
	WAIT_UNBALANCED,
	WAIT,
	WAIT_CORRECTED,
	MOVED_SHARE,
	COST,
	COST_UNTUNED,
	EFFECTS
};

static const table_column_t effect_columns[EFFECTS] = {
	[WAIT_UNBALANCED] = { "wait_unbalanced", "wait alone",
			      COLUMN_DURATION },
	[WAIT] = { "wait", NULL, COLUMN_DURATION },
	[WAIT_CORRECTED] = { "wait_corrected", "corrected", COLUMN_DURATION },
	[MOVED_SHARE] = { "moved_share", "moved", COLUMN_SHARE },
	[COST] = { "cost", NULL, COLUMN_DURATION },
	[COST_UNTUNED] = { "cost_untuned", "cost untuned", COLUMN_DURATION },
};

/* Means over all jobs. */
static table_t *make_effect(const advice_t *advice)
{
	table_t *table = table_new(effect_columns, EFFECTS);
	double sums[EFFECTS] = { 0 }, all_jobs = 0;

	for (int i = 0; i < advice->settings->partition_count; i++) {
		const forecast_t *own = &advice->partitions[i].forecast;
		const double values[EFFECTS] = {
			[WAIT_UNBALANCED] = own->wait_alone,
			[WAIT] = own->wait,
			[WAIT_CORRECTED] = own->group_wait,
			[MOVED_SHARE] = own->moved_share,
			[COST] = own->group_cost,
			[COST_UNTUNED] = own->untuned_cost,
		};
		double jobs = advice->partitions[i].observer.submitted;

		all_jobs += jobs;
		for (int k = 0; k < EFFECTS && jobs > 0; k++)
			sums[k] += jobs * values[k];
	}
	for (int k = 0; k < EFFECTS; k++)
		add_figure(table, sums[k] / all_jobs);
	return table;
}

static void print_reasons(const advice_t *advice, int i)
{
	g_autofree char *name =
		table_harmless(advice->settings->partitions[i].name);

	for (size_t k = 0; k < G_N_ELEMENTS(whys); k++)
		if (whys[k](advice, i))
			printf("  %s: %s\n", name, whys[k](advice, i));
}

void advice_print(const advice_t *advice)
{
	g_autoptr(table_t) table = make_table(advice);
	g_autoptr(table_t) effect = make_effect(advice);
	g_autofree char *automatic = conf_line(advice, false);
	g_autofree char *fixed = conf_line(advice, true);

	table_print(table, TABLE_TEXT, true, stdout);
	puts("\nWhy");
	for (int i = 0; i < advice->settings->partition_count; i++)
		print_reasons(advice, i);
	printf("\nPredicted per job, at a cluster load of %.2f\n",
	       advice->cluster_phi);
	table_print(effect, TABLE_TEXT, true, stdout);
	if (advice->cluster_phi > TUNER_HIGHEST_PHI)
		printf("That is overload, so the balanced figures are for a "
		       "load of %g.\n",
		       TUNER_HIGHEST_PHI);
	printf("The cost is the corrected wait, moves and probes. These "
	       "figures rank\n"
	       "settings; `spillway replay` forecasts real waits.\n"
	       "\nIn slurm.conf, to have the plugin follow the load:\n"
	       "SchedulerType=sched/spillway\n%s\n"
	       "\nOr, to fix these values:\n%s\n",
	       automatic, fixed);
}

static json_object *reasons_to_json(const advice_t *advice, int i)
{
	json_object *reasons = json_object_new_array();

	for (size_t k = 0; k < G_N_ELEMENTS(whys); k++)
		if (whys[k](advice, i))
			json_object_array_add(
				reasons, table_json_text(whys[k](advice, i)));
	return reasons;
}

void advice_print_json(const advice_t *advice)
{
	g_autoptr(table_t) table = make_table(advice);
	g_autoptr(table_t) effect = make_effect(advice);
	g_autofree char *automatic = conf_line(advice, false);
	g_autofree char *fixed = conf_line(advice, true);
	json_object *partitions = table_to_json(table);
	json_object *document = table_row_to_json(effect);

	for (int i = 0; i < advice->settings->partition_count; i++)
		json_object_object_add(json_object_array_get_idx(partitions, i),
				       "why", reasons_to_json(advice, i));
	json_object_object_add(document, "cluster_phi",
			       table_json_number(advice->cluster_phi));
	json_object_object_add(
		document, "saturated",
		json_object_new_boolean(advice->status == TUNER_SATURATED));
	json_object_object_add(document, "partitions", partitions);
	json_object_object_add(document, "slurm_conf",
			       table_json_text(automatic));
	json_object_object_add(document, "slurm_conf_fixed",
			       table_json_text(fixed));
	table_print_json(document, stdout);
}
