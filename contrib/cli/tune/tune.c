#include "contrib/cli/tune/tune.h"

#include "contrib/cli/command.h"
#include "contrib/cli/replay/params.h"
#include "contrib/cli/replay/sizes.h"
#include "contrib/cli/tune/advice.h"
#include "contrib/cli/tune/amount_list.h"
#include "contrib/cli/tune/dispatch.h"
#include "contrib/cli/tune/steady_load.h"

/* Each has one value for all partitions, or one for each. */
enum {
	PHI,
	RUN_TIME,
	JOB_CPUS,
	LOAD_INPUTS
};

static const amount_spec_t load_specs[LOAD_INPUTS] = {
	[PHI] = { "--phi", NULL, { 0, 1000, AMOUNT_NUMBER } },
	[RUN_TIME] = { "--run-time", "1h", { 0.001, 1e8, AMOUNT_FINE_TIME } },
	[JOB_CPUS] = { "--job-cpus", "1", { 1, 1e8, AMOUNT_NUMBER } },
};

static const amount_spec_t probe_spec = { "--probe-cost",
					  "1ms",
					  { 0, 1e6, AMOUNT_FINE_TIME } };

typedef struct {
	char *load[LOAD_INPUTS];
	char *partitions, *params, *routes, *move_cost, *owner_wait,
		*probe_cost;
	gboolean json, dispatch;
} options_t;

static void options_clear(options_t *options)
{
	for (int k = 0; k < LOAD_INPUTS; k++)
		g_free(options->load[k]);
	g_free(options->partitions);
	g_free(options->params);
	g_free(options->routes);
	g_free(options->move_cost);
	g_free(options->owner_wait);
	g_free(options->probe_cost);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(options_t, options_clear)

/* clang-format off */
static const char summary[] =
	"Prints the T1, T2 and v that the plugin's tuner picks for a steady load, and why.\n"
	"--phi, --run-time and --job-cpus take one value, or one for each partition.";

static const char examples[] =
	"Examples:\n"
	"  spillway tune --partitions a=128,b=128,c=64 --phi 1.2,0.5,0.6\n"
	"  spillway tune --partitions a=64,b=64 --phi 0.9 --run-time 2m --move-cost 1m\n"
	"  spillway tune --partitions a=256,b=256 --phi 1.3,0.5 --job-cpus 16 \\\n"
	"      --routes 'a>b' --owner-wait 1m\n"
	"  spillway tune --dispatch -n 1000 -k 4 -i 2\n";

static bool parse_options(int *argc, char ***argv, options_t *options)
{
	const GOptionArg text = G_OPTION_ARG_FILENAME, flag = G_OPTION_ARG_NONE;
	const GOptionEntry entries[] = {
		{ "partitions", 0, 0, text, &options->partitions, "CPUs of each partition", "NAME=CPUS,..." },
		{ "phi", 0, 0, text, &options->load[PHI], "Submitted work over capacity", "LOAD,..." },
		{ "run-time", 0, 0, text, &options->load[RUN_TIME], "Mean run time (default: 1h)", "TIME,..." },
		{ "job-cpus", 0, 0, text, &options->load[JOB_CPUS], "CPUs of a job (default: 1)", "CPUS,..." },
		{ "routes", 0, 0, text, &options->routes, "spillway_routes (default: all in one group)", "A>B+C" },
		{ "move-cost", 0, 0, text, &options->move_cost, "spillway_move_cost", "TIME" },
		{ "owner-wait", 0, 0, text, &options->owner_wait, "spillway_owner_wait", "TIME" },
		{ "params", 0, 0, text, &options->params, "Any other SchedulerParameters", "TEXT" },
		{ "probe-cost", 0, 0, text, &options->probe_cost, "Asking one neighbour (default: 1ms)", "TIME" },
		{ "dispatch", 0, 0, flag, &options->dispatch, "Compare architectures; see --dispatch --help", NULL },
		{ "json", 0, 0, flag, &options->json, "Print JSON", NULL },
		{ 0 }
	};

	return command_parse(argc, argv, entries, NULL, summary, examples);
}
/* clang-format on */

static void append_param(GString *params, const char *key, const char *value)
{
	if (value)
		g_string_append_printf(params, "%s%s%s", params->len ? "," : "",
				       key, value);
}

static char *join_params(const options_t *options, const sizes_t *sizes)
{
	g_autoptr(GString) params = g_string_new(options->params);

	append_param(params, "spillway_routes=", options->routes);
	append_param(params, "spillway_move_cost=", options->move_cost);
	append_param(params, "spillway_owner_wait=", options->owner_wait);
	return params_with_group(params->str, sizes->names);
}

static bool describe_load(const options_t *options, const sizes_t *sizes,
			  tuned_partition_t *partitions, GError **error)
{
	size_t count = sizes->names->len;
	g_autofree double *inputs = g_new(double, LOAD_INPUTS *count);
	double all_phi = 0;

	for (int k = 0; k < LOAD_INPUTS; k++)
		if (!amount_list_parse(&load_specs[k], options->load[k],
				       inputs + k * count, count, error))
			return false;
	for (size_t i = 0; i < count; i++) {
		double cpus = g_array_index(sizes->cpus, uint32_t, i);
		double phi = inputs[PHI * count + i],
		       run = inputs[RUN_TIME * count + i];
		resources_t job = { .cpus = inputs[JOB_CPUS * count + i] };

		if (job.cpus > cpus && phi > 0)
			return REFUSE(
				error, "--job-cpus: %g is more than %s has",
				job.cpus, (char *) sizes->names->pdata[i]);
		partitions[i] = (tuned_partition_t){
			.observer = steady_load_observer(
				phi * cpus / (job.cpus * run), job, run),
			.capacity = { .cpus = cpus },
			.knobs = KNOBS_UNTUNED,
		};
		all_phi += phi;
	}
	return all_phi > 0 || REFUSE(error, "--phi: no partition has any load");
}

static int advise(const options_t *options, const sizes_t *sizes,
		  tuned_partition_t *partitions)
{
	g_autofree char *params = join_params(options, sizes);
	g_autoptr(GError) error = NULL;
	advice_t advice = { .params = params, .partitions = partitions };
	g_autoptr(settings_t) settings = NULL;
	double probe_cost;

	if (!describe_load(options, sizes, partitions, &error) ||
	    !amount_list_parse(&probe_spec, options->probe_cost, &probe_cost, 1,
			       &error))
		return command_fail(STATUS_USAGE, "%s", error->message);
	advice.settings = settings = params_parse(params, sizes->names);
	if (!settings)
		return STATUS_USAGE;
	if (!settings->route_count)
		return command_fail(STATUS_USAGE,
				    "no route joins two partitions, so there "
				    "is nothing to tune");
	advice.status = tuner_retune(settings, partitions, 0, probe_cost,
				     &advice.cluster_phi);
	if (advice.status != TUNER_FAILED)
		(options->json ? advice_print_json : advice_print)(&advice);
	return advice.status == TUNER_FAILED
		       ? command_fail(STATUS_FAILED,
				      "the model does not converge")
		       : STATUS_OK;
}

int tune_command(int argc, char **argv)
{
	g_auto(options_t) options = { 0 };
	g_autoptr(sizes_t) sizes = sizes_new();
	g_autoptr(GError) error = NULL;
	tuned_partition_t *partitions;
	int status;

	/* It has options of its own, so it must be seen before any is parsed.
	 */
	if (g_strv_contains((const char *const *) argv, "--dispatch"))
		return dispatch_command(argc, argv);
	if (!parse_options(&argc, &argv, &options) ||
	    !command_has_no_operand(argc, argv))
		return STATUS_USAGE;
	if (!options.partitions || !*options.partitions)
		return command_fail(STATUS_USAGE,
				    "give --partitions; see --help");
	if (!sizes_parse(sizes, options.partitions, &error))
		return command_fail(STATUS_USAGE, "%s", error->message);
	partitions = g_new0(tuned_partition_t, sizes->names->len);
	status = advise(&options, sizes, partitions);
	g_free(partitions);
	return status;
}
