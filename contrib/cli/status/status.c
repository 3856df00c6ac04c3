#include "contrib/cli/status/status.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

#include "contrib/cli/command.h"
#include "contrib/cli/status/headline.h"
#include "contrib/cli/status/snapshot.h"

typedef struct {
	gboolean no_header, parsable, json;
	int seconds;
} style_t;

/* clang-format off */
static const char summary[] =
	"Shows what the plugin sees. Run it on the controller, as root or SlurmUser.\n"
	"The exit status is 1 if the plugin is not running, its data is stale, or an\n"
	"option is bad.";

static const char examples[] =
	"Examples:\n"
	"  spillway status\n"
	"  spillway status --iterate 5\n"
	"  spillway status --noheader --parsable2 | cut -d'|' -f1,3\n"
	"  spillway status --json | jq .observed\n";

static const table_column_t columns[] = {
	{ "name", "PARTITION", COLUMN_TEXT },
	{ "state", "STATE", COLUMN_TEXT },
	{ "level", "LEVEL", COLUMN_SHARE },
	{ "phi", "PHI", COLUMN_NUMBER },
	{ "t1", "T1", COLUMN_SHARE },
	{ "t1_source", "T1_BY", COLUMN_TEXT },
	{ "t2", "T2", COLUMN_SHARE },
	{ "t2_source", "T2_BY", COLUMN_TEXT },
	{ "neighbours", "V", COLUMN_COUNT },
	{ "neighbours_source", "V_BY", COLUMN_TEXT },
	{ "waiting", "WAIT", COLUMN_COUNT },
	{ "guests_in", "IN", COLUMN_COUNT },
	{ "guests_out", "OUT", COLUMN_COUNT },
};
/* clang-format on */

static void add_cell(table_t *table, json_object *partition,
		     const table_column_t *column, bool for_people)
{
	double number = document_number(partition, column->key);
	g_autofree char *text = NULL;

	if (g_str_equal(column->key, "state") &&
	    !document_flag(partition, "routed"))
		text = g_strdup("unrouted");
	else if (column->type == COLUMN_TEXT)
		text = g_strdup(document_text(partition, column->key));
	else if (column->type == COLUMN_SHARE && (for_people || isnan(number)))
		text = document_format(partition, column->key, column->type);
	else if (column->type == COLUMN_NUMBER && for_people &&
		 isfinite(number))
		text = g_strdup_printf("%.2f", number);
	if (text)
		table_add_text(table, text);
	else
		table_add_number(table, number);
}

static void print_partitions(json_object *snapshot, const style_t *style)
{
	g_autoptr(table_t) table = table_new(columns, G_N_ELEMENTS(columns));
	json_object *partition;

	document_each (partition, document_member(snapshot, "partitions"))
		for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
			add_cell(table, partition, &columns[i],
				 !style->parsable);
	table_print(table, style->parsable ? TABLE_PARSABLE : TABLE_TEXT,
		    !style->no_header, stdout);
}

static void print_observed(json_object *observed)
{
	g_autofree char *since = document_date(observed, "since");
	g_autofree char *wait =
		document_format(observed, "wait_mean", COLUMN_DURATION);
	double count = document_number(observed, "would_move");
	double started = document_number(observed, "started");

	if (!(count > 0)) {
		puts("No job would have moved so far.");
		return;
	}
	printf("%.0f job%s would have moved since %s.\n", count,
	       count == 1 ? "" : "s", since);
	if (started > 0)
		printf("%.0f of them started, after a further wait of %s on "
		       "average.\n",
		       started, wait);
	else
		puts("None of them has started yet.");
}

static void print_refusals(json_object *refusals)
{
	const char *separator = "Refusals: ";

	if (!json_object_is_type(refusals, json_type_object) ||
	    !json_object_object_length(refusals))
		return;
	json_object_object_foreach (refusals, code, count) {
		printf("%s%s=%s", separator, code,
		       json_object_get_string(count));
		separator = " ";
	}
	putchar('\n');
}

static void print_routes(json_object *snapshot)
{
	json_object *route, *partition;
	bool any = false;

	document_each (partition, document_member(snapshot, "partitions"))
		any |= document_flag(partition, "routed");
	if (!any && !document_says(snapshot, "mode", "error"))
		puts("No route is set, so nothing moves; `spillway suggest` "
		     "offers some.");
	document_each (route, document_member(snapshot, "routes")) {
		g_autofree char *left =
			document_format(route, "closed_for", COLUMN_DURATION);

		if (document_number(route, "closed_for") > 0)
			document_say("The route %s>%s is closed for another "
				     "%s: its guests kept failing.",
				     document_text(route, "from"),
				     document_text(route, "to"), left);
	}
}

static void print_summary(json_object *snapshot)
{
	const char *notice = snapshot_mode_notice(snapshot);

	putchar('\n');
	document_say("mode=%s model=%s cluster_phi=%.2f moves=%.0f "
		     "returns=%.0f recalls=%.0f",
		     document_text(snapshot, "mode"),
		     document_text(snapshot, "model"),
		     document_number(snapshot, "cluster_phi"),
		     document_number(snapshot, "moves"),
		     document_number(snapshot, "returns"),
		     document_number(snapshot, "recalls"));
	print_refusals(document_member(snapshot, "refusals"));
	print_routes(snapshot);
	if (notice)
		puts(notice);
	if (document_says(snapshot, "mode", "observe"))
		print_observed(document_member(snapshot, "observed"));
}

static void print_json(json_object *snapshot, const char *trouble)
{
	json_object *document =
		snapshot ? json_object_get(snapshot) : json_object_new_object();

	json_object_object_add(document, "error", table_json_text(trouble));
	if (!snapshot)
		json_object_object_add(document, "running",
				       json_object_new_boolean(false));
	table_print_json(document, stdout);
}

static int show(const location_t *location, const style_t *style)
{
	g_autofree char *trouble = NULL;
	g_autoptr(json_object) snapshot = snapshot_read(location, &trouble);

	if (!trouble && document_says(snapshot, "mode", "error"))
		trouble = g_strconcat("bad options: ",
				      document_text(snapshot, "option_errors"),
				      NULL);
	if (style->json) {
		print_json(snapshot, trouble);
	} else if (document_flag(snapshot, "running")) {
		bool in_full = !style->no_header && !style->parsable;

		if (in_full)
			headline_print(snapshot);
		print_partitions(snapshot, style);
		if (in_full)
			print_summary(snapshot);
	}
	fflush(stdout);
	return trouble ? command_fail(STATUS_FAILED, "%s", trouble) : STATUS_OK;
}

/* Outlasts a restart of slurmctld, and ends only when nobody reads. */
static int iterate(const location_t *location, const style_t *style)
{
	bool for_people = !style->json && !style->parsable && !style->no_header;

	while (!ferror(stdout)) {
		time_t now = time(NULL);

		if (for_people)
			fputs(ctime(&now), stdout);
		show(location, style);
		sleep(style->seconds);
		if (for_people)
			putchar('\n');
	}
	return STATUS_FAILED;
}

int status_command(int argc, char **argv)
{
	g_auto(location_t) location = { 0 };
	g_autofree char *trouble = NULL;
	style_t style = { .seconds = G_MININT };
	/* clang-format off */
	const GOptionEntry entries[] = {
		{ "noheader", 'h', 0, G_OPTION_ARG_NONE, &style.no_header, "Print only the partitions' rows", NULL },
		{ "parsable2", 'P', 0, G_OPTION_ARG_NONE, &style.parsable, "Separate columns by |, with shares of 1", NULL },
		{ "iterate", 'i', 0, G_OPTION_ARG_INT, &style.seconds, "Print again and again", "SECONDS" },
		{ "json", 0, 0, G_OPTION_ARG_NONE, &style.json, "Print JSON", NULL },
		LOCATION_OPTIONS(location),
		{ 0 }
	};
	/* clang-format on */

	if (!command_parse(&argc, &argv, entries, NULL, summary, examples))
		return STATUS_USAGE;
	if (argc > 1)
		return command_fail(STATUS_USAGE,
				    "'%s' is not an option; see --help",
				    argv[1]);
	if (style.seconds < 1 && style.seconds != G_MININT)
		return command_fail(STATUS_USAGE,
				    "--iterate needs at least 1 second");
	if (style.json && style.parsable)
		return command_fail(STATUS_USAGE,
				    "give --json or --parsable2, not both");
	if ((trouble = snapshot_locate(&location)))
		return command_fail(STATUS_FAILED, "%s", trouble);
	return style.seconds > 0 ? iterate(&location, &style)
				 : show(&location, &style);
}
