#include "contrib/cli/report/report_command.h"

#include "contrib/cli/command.h"
#include "contrib/cli/report/accounting.h"
#include "contrib/cli/report/caveats.h"
#include "contrib/cli/report/letter.h"
#include "contrib/cli/report/recalls.h"
#include "contrib/cli/report/sheets.h"
#include "contrib/cli/report/slurm_time.h"
#include "contrib/cli/trace/trace_file.h"

/* clang-format off */
static const char summary[] =
	"Says how much of each owner's hardware guests used, whether they delayed its\n"
	"jobs, and what the borrowers gained. It asks sacct, unless you name the files\n"
	"of a job history. It needs no privilege.";

static const char examples[] =
	"Examples:\n"
	"  spillway report --since now-4weeks\n"
	"  spillway report --since 2026-01-01 --until 2026-04-01 --owner physics --html q1.html\n"
	"  spillway report --since 03/01 --log /var/log/slurm/slurmctld.log --json\n"
	"  spillway report --since 2026-03-01 --conf slurm.conf march.psv.xz\n";
/* clang-format on */

typedef struct {
	char *since, *until, *owner, *html, *conf, *partitions, *columns;
	GStrv logs, files;
	gboolean json;
} options_t;

static void options_clear(options_t *options)
{
	g_free(options->since);
	g_free(options->until);
	g_free(options->owner);
	g_free(options->html);
	g_free(options->conf);
	g_free(options->partitions);
	g_free(options->columns);
	g_strfreev(options->logs);
	g_strfreev(options->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(options_t, options_clear)

static bool parse_options(int argc, char **argv, options_t *options)
{
	/* clang-format off */
	const GOptionEntry entries[] = {
		{ "since", 'S', 0, G_OPTION_ARG_STRING, &options->since, "The start of the period, written as for sacct", "TIME" },
		{ "until", 'E', 0, G_OPTION_ARG_STRING, &options->until, "Its end (default: now, or where the files end)", "TIME" },
		{ "owner", 0, 0, G_OPTION_ARG_FILENAME, &options->owner, "Report only on the guests of this partition", "NAME" },
		{ "log", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->logs, "slurmctld's log, for guests that lost their marker; may be repeated", "FILE" },
		{ "json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Print JSON", NULL },
		{ "html", 0, 0, G_OPTION_ARG_FILENAME, &options->html, "Also write a page with charts", "FILE" },
		{ "conf", 'f', 0, G_OPTION_ARG_FILENAME, &options->conf, "slurm.conf (default: SLURM_CONF, or Slurm's own)", "FILE" },
		{ "partitions", 0, 0, G_OPTION_ARG_FILENAME, &options->partitions, "The partitions' sizes, if there is no slurm.conf", "NAME=CPUS,..." },
		{ "columns", 0, 0, G_OPTION_ARG_STRING, &options->columns, "The columns of a file that has no header", "NAME,..." },
		{ G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->files, NULL, NULL },
		{ 0 }
	};
	/* clang-format on */

	return command_parse(&argc, &argv, entries, "--since TIME [FILE...]",
			     summary, examples);
}

static bool parse_time(const char *option, const char *text, GDateTime *now,
		       double *time, GError **error)
{
	return slurm_time_parse(text, now, time) ||
	       REFUSE(error,
		      "%s: '%s' is not a time such as 2026-03-01, "
		      "2026-03-01T08:00, 03/01, today or now-4weeks",
		      option, text);
}

/* The period ends now at the latest. */
static bool check_options(const options_t *options, GDateTime *now,
			  period_t *period, GError **error)
{
	if (!options->since)
		return REFUSE(error, "give --since, as in --since now-4weeks");
	if (options->conf && options->partitions)
		return REFUSE(error, "give --conf or --partitions, not both");
	if (options->columns && !options->files)
		return REFUSE(error, "--columns needs a file");
	if (!parse_time("--since", options->since, now, &period->since,
			error) ||
	    !parse_time("--until", options->until ?: "now", now, &period->until,
			error))
		return false;
	period->since = MAX(period->since, 0);
	if (options->until && period->since >= period->until)
		return REFUSE(error, "--until must be after --since");
	period->until = MIN(period->until, g_date_time_to_unix(now));
	return period->since < period->until ||
	       REFUSE(error, "--since must be in the past");
}

static bool has_other_users(const trace_t *trace)
{
	for (guint i = 1; i < trace->owners->len; i++)
		if (g_strcmp0(
			    g_array_index(trace->owners, trace_owner_t, i).user,
			    g_get_user_name()))
			return true;
	return false;
}

static trace_t *ask_accounting(const char *conf, period_t period,
			       GError **error)
{
	accounting_view_t view = accounting_view(conf);
	g_autoptr(trace_t) trace = NULL;

	if (view != VIEW_PARTIAL &&
	    !(trace = accounting_of_period(conf, period.since, period.until,
					   error)))
		return NULL;
	if (view == VIEW_PERHAPS_ACCOUNTS)
		command_fail(STATUS_OK,
			     "warning: if slurmdbd has PrivateData=jobs, this "
			     "counts only the accounts that you coordinate");
	if (trace && (view != VIEW_PERHAPS_OWN || has_other_users(trace)))
		return g_steal_pointer(&trace);
	g_set_error(error, COMMAND_ERROR, 0,
		    "%sslurmdbd's PrivateData hides other users' jobs from "
		    "you, so the figures would be wrong. An operator can run "
		    "this report, or export the history for it",
		    trace ? "either nobody else had a job in this period, or "
			  : "");
	return NULL;
}

static bool read_moves(const options_t *options, moves_t *moves,
		       sources_t *sources, GError **error)
{
	g_autofree char *comments =
		options->files ? NULL : accounting_live_comments(options->conf);

	moves_read_comments(moves, comments);
	for (char **log = options->logs; log && *log; log++)
		if (!moves_read_log(moves, *log, error))
			return false;
	*sources = (sources_t){ .is_from_files = options->files,
				.has_log = options->logs,
				.has_live_comments = comments,
				.logged_moves = moves->logged };
	return true;
}

/* What the files do not cover is not known to be idle. */
static bool end_with_history(const options_t *options, double horizon,
			     period_t *period, GError **error)
{
	g_autofree char *end = slurm_time_format(horizon);

	if (!horizon)
		return REFUSE(error, "the history has no job that ran");
	if (horizon <= period->since)
		return REFUSE(error, "the history ends at %s, before --since",
			      end);
	if (!options->until)
		period->until = MIN(period->until, horizon);
	return true;
}

static bool print_report(const options_t *options, const runs_t *runs,
			 period_t period, sources_t sources, GError **error)
{
	int owner = options->owner ? site_find_partition(runs->hardware->site,
							 options->owner)
				   : -1;
	g_autoptr(totals_t) totals = NULL;

	if (options->owner && owner < 0)
		return REFUSE(error, "--owner: there is no partition '%s'",
			      options->owner);
	totals = totals_new(runs, period, owner);
	caveats_add(totals, runs, sources);
	if (options->html && !letter_write(totals, options->html, error))
		return false;
	if (options->json)
		sheets_print_json(totals);
	else
		sheets_print(totals);
	return true;
}

static bool report(const options_t *options, const trace_t *trace,
		   period_t period, GError **error)
{
	double horizon = options->files ? runs_horizon(trace) : period.until;
	g_autoptr(moves_t) moves = moves_new();
	g_autoptr(hardware_t) hardware = NULL;
	g_autoptr(runs_t) runs = NULL;
	sources_t sources;

	for (guint i = 0; i < trace->warnings->len; i++)
		command_fail(STATUS_OK, "warning: %s",
			     (char *) trace->warnings->pdata[i]);
	if (!end_with_history(options, horizon, &period, error) ||
	    !read_moves(options, moves, &sources, error))
		return false;
	hardware =
		hardware_read(trace, options->conf, options->partitions, error);
	if (!hardware)
		return false;
	runs = runs_new(trace, hardware, moves, period, horizon);
	recalls_infer(runs);
	return print_report(options, runs, period, sources, error);
}

int report_command(int argc, char **argv)
{
	g_auto(options_t) options = { 0 };
	g_autoptr(GDateTime) now = g_date_time_new_now_local();
	g_autoptr(GError) error = NULL;
	g_autoptr(trace_t) trace = NULL;
	period_t period = { 0 };

	if (!parse_options(argc, argv, &options))
		return STATUS_USAGE;
	if (!check_options(&options, now, &period, &error))
		return command_fail(STATUS_USAGE, "%s", error->message);
	trace = options.files
			? trace_read_all((const char *const *) options.files,
					 options.columns, &error)
			: ask_accounting(options.conf, period, &error);
	if (!trace || !report(&options, trace, period, &error))
		return command_fail(STATUS_FAILED, "%s", error->message);
	return STATUS_OK;
}
