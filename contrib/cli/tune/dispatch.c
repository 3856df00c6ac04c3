#include "contrib/cli/tune/dispatch.h"

#include <math.h>

#include "contrib/cli/command.h"
#include "contrib/cli/table.h"
#include "contrib/cli/tune/amount_list.h"

enum {
	SCHEDULERS,
	PROBE,
	CHECK,
	PICK,
	SENT,
	POOLED,
	JOBS,
	RESOURCES,
	INPUTS
};

static const amount_spec_t specs[INPUTS] = {
	[SCHEDULERS] = { "--schedulers", "2", { 1, 1e6, AMOUNT_WHOLE } },
	[PROBE] = { "--probe-cost", "1ms", { 0, 1e6, AMOUNT_FINE_TIME } },
	[CHECK] = { "--check-cost", "3ms", { 0, 1e6, AMOUNT_FINE_TIME } },
	[PICK] = { "--pick-cost", "1ms", { 0, 1e6, AMOUNT_FINE_TIME } },
	[SENT] = { "--sent", "0", { 0, 1, AMOUNT_NUMBER } },
	[POOLED] = { "--pooled", "1", { 0, 1, AMOUNT_NUMBER } },
	[JOBS] = { "--jobs", NULL, { 0, 1e12, AMOUNT_WHOLE } },
	[RESOURCES] = { "--resources", NULL, { 1, 1e12, AMOUNT_WHOLE } },
};

typedef struct {
	char *texts[INPUTS];
	double value[INPUTS];
	double *shares[INPUTS]; /* of JOBS and RESOURCES, per scheduler */
	gboolean json;
} dispatch_t;

static void dispatch_clear(dispatch_t *dispatch)
{
	for (int k = 0; k < INPUTS; k++) {
		g_free(dispatch->texts[k]);
		g_free(dispatch->shares[k]);
	}
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(dispatch_t, dispatch_clear)

/* clang-format off */
static const char summary[] =
	"Prints how long it takes to dispatch n jobs over k resources under i\n"
	"schedulers. Scheduler j has n_j jobs and k_j resources; the slowest counts.\n"
	"\n"
	"  central        t n k\n"
	"  hierarchical   t n i + t n_j k_j\n"
	"  peer-to-peer   t n_j k_j + t_check (i - 1) sent + t k_j received\n"
	"  common-pool    t n_j k_j + t_pick pooled";

static const char examples[] =
	"Examples:\n"
	"  spillway tune --dispatch -n 1000 -k 4 -i 2\n"
	"  spillway tune --dispatch -n 700,300 -k 3,1 -i 2 --sent 0.2 -t 50us\n";

static bool parse_options(int *argc, char ***argv, dispatch_t *dispatch)
{
	const GOptionArg text = G_OPTION_ARG_FILENAME;
	char **given = dispatch->texts;
	gboolean chosen;
	const GOptionEntry entries[] = {
		{ "dispatch", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &chosen, NULL, NULL },
		{ "jobs", 'n', 0, text, &given[JOBS], "In all, or for each scheduler", "N,..." },
		{ "resources", 'k', 0, text, &given[RESOURCES], "In all, or for each scheduler", "K,..." },
		{ "schedulers", 'i', 0, text, &given[SCHEDULERS], "(default: 2)", "I" },
		{ "probe-cost", 't', 0, text, &given[PROBE], "Trying a job on a resource (default: 1ms)", "TIME" },
		{ "check-cost", 0, 0, text, &given[CHECK], "Asking a peer (default: 3ms)", "TIME" },
		{ "pick-cost", 0, 0, text, &given[PICK], "Taking a job from the pool (default: 1ms)", "TIME" },
		{ "sent", 0, 0, text, &given[SENT], "Share of jobs sent to a peer (default: 0)", "SHARE" },
		{ "pooled", 0, 0, text, &given[POOLED], "Share of jobs that are pooled (default: 1)", "SHARE" },
		{ "json", 0, 0, G_OPTION_ARG_NONE, &dispatch->json, "Print JSON", NULL },
		{ 0 }
	};

	return command_parse(argc, argv, entries, "--dispatch", summary, examples);
}
/* clang-format on */

/* These are totals, or lists with a value for each scheduler. */
static bool is_shared_out(int input)
{
	return input == JOBS || input == RESOURCES;
}

static bool read_shares(dispatch_t *dispatch, int input, size_t count,
			GError **error)
{
	double *shares = dispatch->shares[input] = g_new(double, count);
	bool is_total;

	if (!amount_list_parse(&specs[input], dispatch->texts[input], shares,
			       count, error))
		return false;
	is_total = !strchr(dispatch->texts[input], ',');
	for (size_t j = 0; j < count; j++) {
		shares[j] /= is_total ? count : 1;
		dispatch->value[input] += shares[j];
	}
	return true;
}

static bool read_inputs(dispatch_t *dispatch, GError **error)
{
	size_t count;

	for (int k = 0; k < INPUTS; k++)
		if (!is_shared_out(k) &&
		    !amount_list_parse(&specs[k], dispatch->texts[k],
				       &dispatch->value[k], 1, error))
			return false;
	count = (size_t) dispatch->value[SCHEDULERS];
	if (!read_shares(dispatch, JOBS, count, error) ||
	    !read_shares(dispatch, RESOURCES, count, error))
		return false;
	return round(dispatch->value[RESOURCES]) >= count ||
	       REFUSE(error, "each of the %zu schedulers needs a resource",
		      count);
}

/* Each sends and pools these shares of its jobs, and sends to all peers alike.
 */
static double slowest(const dispatch_t *dispatch, double sent, double pooled)
{
	const double *value = dispatch->value;
	double peers = value[SCHEDULERS] - 1, seconds = 0;

	for (int j = 0; j <= peers; j++) {
		double jobs = dispatch->shares[JOBS][j];
		double received = sent * (value[JOBS] - jobs) / fmax(peers, 1);
		double probes =
			(jobs + received) * dispatch->shares[RESOURCES][j];

		seconds = fmax(seconds,
			       value[PROBE] * probes +
				       value[CHECK] * peers * sent * jobs +
				       value[PICK] * pooled * jobs);
	}
	return seconds;
}

static void add_row(table_t *table, const char *name, double cost, double worst)
{
	table_add_text(table, name);
	table_add_number(table, cost);
	table_add_number(table, worst);
}

static void print_costs(const dispatch_t *dispatch)
{
	static const table_column_t columns[] = {
		{ "architecture", NULL, COLUMN_TEXT },
		{ "seconds", NULL, COLUMN_NUMBER },
		{ "seconds_all_sent", "if every job is sent on",
		  COLUMN_NUMBER },
	};
	g_autoptr(table_t) table = table_new(columns, G_N_ELEMENTS(columns));
	const double *value = dispatch->value;
	double one_probe_each = value[PROBE] * value[JOBS];

	add_row(table, "central", one_probe_each * value[RESOURCES], NAN);
	add_row(table, "hierarchical",
		one_probe_each * value[SCHEDULERS] + slowest(dispatch, 0, 0),
		NAN);
	add_row(table, "peer-to-peer", slowest(dispatch, value[SENT], 0),
		slowest(dispatch, 1, 0));
	add_row(table, "common-pool", slowest(dispatch, 0, value[POOLED]),
		slowest(dispatch, 0, 1));
	table_print(table, dispatch->json ? TABLE_JSON : TABLE_TEXT, true,
		    stdout);
}

int dispatch_command(int argc, char **argv)
{
	g_auto(dispatch_t) dispatch = { 0 };
	g_autoptr(GError) error = NULL;

	if (!parse_options(&argc, &argv, &dispatch) ||
	    !command_has_no_operand(argc, argv))
		return STATUS_USAGE;
	if (!read_inputs(&dispatch, &error))
		return command_fail(STATUS_USAGE, "%s", error->message);
	print_costs(&dispatch);
	return STATUS_OK;
}
