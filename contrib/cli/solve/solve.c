#include "contrib/cli/solve/solve.h"

#include <math.h>

#include "contrib/cli/command.h"
#include "contrib/cli/solve/plot.h"
#include "contrib/cli/solve/print.h"
#include "contrib/cli/solve/simulate.h"

typedef struct {
	char *parameters[FIELD_COUNT];
	char **partitions;
	char *states, *plot, *x, *y, *jobs;
	int seed;
	gboolean simulate, log_y, csv, json;
} options_t;

static void options_clear(options_t *options)
{
	for (field_t field = 0; field < FIELD_COUNT; field++)
		g_free(options->parameters[field]);
	g_strfreev(options->partitions);
	g_free(options->states);
	g_free(options->plot);
	g_free(options->x);
	g_free(options->y);
	g_free(options->jobs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(options_t, options_clear)

/* clang-format off */
static const char summary[] =
	"Solves the Markov model of threshold balancing. Each parameter takes a value,\n"
	"a list (2,4,8) or a range (0.1:0.9:0.1). Thresholds count the jobs in a\n"
	"partition, running and waiting. Times are mean run times unless --omega is set.";

static const char examples[] =
	"Schemes:\n"
	"  none   no balancing\n"
	"  df     diffusion: v neighbours, t1 <= t2\n"
	"  br     Brownian: df with every partition a neighbour\n"
	"  one    a single threshold, t1 = t2\n"
	"  dt     transit: t2 < t1, and between them jobs both leave and enter (push)\n"
	"  cs     central dispatch to the lowest zone, t1 <= t2 (push)\n"
	"  hyst   hysteresis: a donor from t1 until it falls below t2 <= t1 (push)\n"
	"\n"
	"Unequal partitions:\n"
	"  Give each as -p NAME:KEY=VALUE,... The keys are c, omega, t1, t2, lambda\n"
	"  (arrival rate) or load, and give (its receivers in order, as in b+c). With no\n"
	"  give anywhere, each gives to all. --phi scales all arrivals to that load.\n"
	"\n"
	"Examples:\n"
	"  spillway solve --scheme df -n 200 -c 2 -v 4 --t1 3 --t2 5 --phi 0.9\n"
	"  spillway solve -n 16 -c 8 -v 2,4,8 --phi 0.1:0.95:0.05 --plot response.svg\n"
	"  spillway solve --initiative sym -n 4 -c 16 --phi 0.9 --simulate\n"
	"  spillway solve -p hot:c=8,load=1.3,give=cold -p cold:c=32,load=0.6 --json\n";

static bool parse_options(int *argc, char ***argv, options_t *options)
{
	const GOptionArg text = G_OPTION_ARG_FILENAME, flag = G_OPTION_ARG_NONE;
	char **given = options->parameters;
	const GOptionEntry entries[] = {
		{ "scheme", 0, 0, text, &given[FIELD_SCHEME], "See below (default: df)", "NAME" },
		{ "initiative", 0, 0, text, &given[FIELD_INITIATIVE], "push (default), pull, or sym for both", "NAME" },
		{ "partitions", 'n', 0, text, &given[FIELD_N], "Identical partitions (default: v + 1, or 2)", "N" },
		{ "slots", 'c', 0, text, &given[FIELD_C], "Jobs that each can run at once (default: 1)", "C" },
		{ "neighbours", 'v', 0, text, &given[FIELD_V], "Partitions that each may give to (default: all)", "V" },
		{ "t1", 0, 0, text, &given[FIELD_T1], "A receiver has fewer jobs (default: c)", "JOBS" },
		{ "t2", 0, 0, text, &given[FIELD_T2], "A donor has at least so many (default: c)", "JOBS" },
		{ "phi", 0, 0, text, &given[FIELD_PHI], "Arrivals over capacity", "LOAD" },
		{ "omega", 0, 0, text, &given[FIELD_OMEGA], "1 / mean run time (default: 1)", "RATE" },
		{ "partition", 'p', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->partitions, "One of several unequal partitions", "NAME:..." },
		{ "states", 0, 0, text, &options->states, "Add the probabilities of these numbers of jobs", "[FIRST:]LAST" },
		{ "simulate", 0, 0, flag, &options->simulate, "Add a simulation, with confidence intervals", NULL },
		{ "jobs", 0, 0, text, &options->jobs, "Jobs to simulate (default: 1 to 4 million)", "N" },
		{ "seed", 0, 0, G_OPTION_ARG_INT, &options->seed, "Of the simulation (default: 1)", "N" },
		{ "plot", 0, 0, text, &options->plot, "Also draw the sweep", "FILE.svg" },
		{ "x", 0, 0, text, &options->x, "Parameter to draw along (default: the longest)", "KEY" },
		{ "y", 0, 0, text, &options->y, "Result to draw (default: response)", "KEY" },
		{ "log-y", 0, 0, flag, &options->log_y, "Draw it on a logarithmic scale", NULL },
		{ "csv", 0, 0, flag, &options->csv, "Print CSV, with every result", NULL },
		{ "json", 0, 0, flag, &options->json, "Print JSON, with every result", NULL },
		{ 0 }
	};

	return command_parse(argc, argv, entries, NULL, summary, examples);
}
/* clang-format on */

static bool check_options(const options_t *options, GError **error)
{
	if (options->csv && options->json)
		return REFUSE(error, "give --csv or --json, not both");
	if (!options->plot && (options->x || options->y || options->log_y))
		return REFUSE(error, "--x, --y and --log-y need --plot");
	return options->simulate || !options->jobs ||
	       REFUSE(error, "--jobs needs --simulate");
}

static bool plan_simulations(const sweep_t *sweep, const char *text,
			     GError **error)
{
	double jobs = NAN;

	if (text && !field_parse(FIELD_SIM_JOBS, text, &jobs, error))
		return false;
	for (size_t i = 0; i < sweep->cases->len; i++)
		if (!simulate_plan(sweep_case(sweep, i), jobs, error))
			return false;
	return true;
}

static bool solve_cases(const sweep_t *sweep, const options_t *options,
			GError **error)
{
	for (size_t i = 0; i < sweep->cases->len; i++) {
		case_t *c = sweep_case(sweep, i);

		if (!case_measure(c, sweep->states)) {
			g_autofree char *label = sweep_label(sweep, c, 0);

			return REFUSE(error, "the model does not converge%s%s",
				      *label ? " at " : "", label);
		}
		if (options->simulate)
			simulate(c, options->seed);
	}
	return true;
}

static int run(const sweep_t *sweep, const plot_t *plot,
	       const options_t *options)
{
	g_autoptr(GError) error = NULL;

	if (sweep->skipped)
		command_fail(
			STATUS_OK,
			"left out %zu impossible combination%s; the first: %s",
			sweep->skipped, sweep->skipped > 1 ? "s" : "",
			sweep->first_skip->message);
	if (!solve_cases(sweep, options, &error))
		return command_fail(STATUS_FAILED, "%s", error->message);
	if (options->json)
		sweep_print_json(sweep);
	else if (options->csv)
		sweep_print_csv(sweep);
	else
		sweep_print_text(sweep);
	if (options->plot && !plot_write(plot, sweep, options->plot, &error))
		return command_fail(STATUS_FAILED, "%s", error->message);
	return STATUS_OK;
}

int solve_command(int argc, char **argv)
{
	g_auto(options_t) options = { .seed = 1 };
	g_auto(sweep_t) sweep = { 0 };
	g_autoptr(GError) error = NULL;
	plot_t plot = { 0 };

	if (!parse_options(&argc, &argv, &options) ||
	    !command_has_no_operand(argc, argv))
		return STATUS_USAGE;
	plot.log_y = options.log_y;
	if (!check_options(&options, &error) ||
	    !sweep_plan(&sweep, options.parameters, options.partitions,
			options.states, &error) ||
	    (options.simulate &&
	     !plan_simulations(&sweep, options.jobs, &error)) ||
	    (options.plot &&
	     !plot_plan(&plot, &sweep, options.x, options.y, &error)))
		return command_fail(STATUS_USAGE, "%s", error->message);
	return run(&sweep, &plot, &options);
}
