#include "contrib/cli/replay/replay_command.h"

#include <math.h>
#include <unistd.h>

#include "contrib/cli/command.h"
#include "contrib/cli/replay/doors.h"
#include "contrib/cli/replay/output.h"
#include "contrib/cli/replay/site_choice.h"
#include "contrib/cli/replay/verdict.h"
#include "contrib/cli/replay/generate.h"
#include "contrib/cli/replay/params.h"
#include "contrib/cli/replay/policy_table.h"
#include "contrib/cli/engine/replay.h"
#include "contrib/cli/replay/report.h"
#include "contrib/cli/site/site_conf.h"
#include "contrib/cli/trace/trace_file.h"

enum {
	MAX_RESERVATIONS = 100000,
	NOT_GIVEN = G_MININT,
	BAR_WIDTH = 30
};

typedef struct {
	char *partitions, *policies, *params, *columns, *predictor, *schedule;
	char *html, *generate, *conf;
	char **accounts;
	const char *source; /* the files or the workload */
	int reservations, seed;
	gboolean json;
} options_t;

static void options_clear(options_t *options)
{
	g_free(options->partitions);
	g_free(options->policies);
	g_free(options->params);
	g_free(options->columns);
	g_free(options->predictor);
	g_free(options->schedule);
	g_free(options->html);
	g_free(options->generate);
	g_free(options->conf);
	g_strfreev(options->accounts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(options_t, options_clear)

static char *describe_policies(void)
{
	GString *text = g_string_new("Policies:\n");

	for (const policy_t *const *policy = policy_table; *policy; policy++)
		g_string_append_printf(text, "  %-16s%s\n", (*policy)->name,
				       (*policy)->summary);
	g_string_append(
		text,
		"\nWorkloads, with their defaults:\n"
		"  poisson:jobs=100000,load=0.8,skew=1,run=1h\n"
		"      on --partitions " GENERATE_PARTITIONS "\n"
		"  fork-join:tasks=16,batches=16384\n"
		"\nExamples:\n"
		"  sacct -aXP -S now-90days -o "
		"JobID,JobIDRaw,Partition,User,Group,Account,\\\n"
		"QOS,Constraints,Submit,Eligible,Start,End,Elapsed,Timelimit,"
		"NCPUS,AllocTRES,\\\n"
		"ReqTRES,State,NodeList,AdminComment,JobName | spillway replay "
		"-\n"
		"  spillway replay jobs.psv --conf slurm.conf --accounts "
		"dump.cfg\n"
		"  spillway replay jobs.swf.gz --partitions p1=100,p2=100 \\\n"
		"      --params 'spillway_routes=p1>p2,spillway_t1=90%'\n"
		"  spillway replay --generate poisson:load=0.8,skew=2 --html "
		"report.html\n"
		"  spillway replay --generate fork-join:tasks=1024\n");
	return g_string_free(text, false);
}

static bool parse_options(int *argc, char ***argv, options_t *options)
{
	g_autofree char *examples = describe_policies();
	const GOptionEntry entries[] = {
		{ "conf", 0, 0, G_OPTION_ARG_FILENAME, &options->conf,
		  "The slurm.conf to simulate (default: this machine's)",
		  "FILE" },
		{ "accounts", 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
		  &options->accounts,
		  "Associations and QOSs from sacctmgr (default: ask it)",
		  "FILE" },
		{ "partitions", 0, 0, G_OPTION_ARG_FILENAME,
		  &options->partitions,
		  "CPUs of each partition, instead of a slurm.conf",
		  "NAME=CPUS,..." },
		{ "policy", 0, 0, G_OPTION_ARG_STRING, &options->policies,
		  "What to compare (default: none,multi,spillway)",
		  "NAME,..." },
		{ "params", 0, 0, G_OPTION_ARG_FILENAME, &options->params,
		  "SchedulerParameters (default: slurm.conf's, or one group)",
		  "TEXT" },
		{ "reservations", 0, 0, G_OPTION_ARG_INT,
		  &options->reservations,
		  "Jobs that backfill plans for (default: as Slurm, or else 1)",
		  "N" },
		{ "predictor", 0, 0, G_OPTION_ARG_STRING, &options->predictor,
		  "nearest (default, as in the plugin), limit or last-two",
		  "NAME" },
		{ "columns", 0, 0, G_OPTION_ARG_STRING, &options->columns,
		  "The columns of a file that has no header", "NAME,..." },
		{ "schedule", 0, 0, G_OPTION_ARG_FILENAME, &options->schedule,
		  "Write each job's start under the one policy", "FILE" },
		{ "html", 0, 0, G_OPTION_ARG_FILENAME, &options->html,
		  "Also write a report with charts", "FILE" },
		{ "generate", 0, 0, G_OPTION_ARG_STRING, &options->generate,
		  "Make a workload instead of reading one", "WORKLOAD" },
		{ "seed", 0, 0, G_OPTION_ARG_INT, &options->seed,
		  "Of --generate and of the policy random (default: 1)", "N" },
		{ "json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Print JSON",
		  NULL },
		{ 0 }
	};

	return command_parse(argc, argv, entries, "TRACE...",
			     "Replays a job history on a simulated cluster, "
			     "under each policy.\nEach TRACE is a file, which "
			     "may be compressed, or - for standard input.",
			     examples);
}

/* Returns NULL after it has reported wrong usage. */
static GPtrArray *choose_policies(const options_t *options)
{
	g_auto(GStrv) names = g_strsplit(
		options->policies ? options->policies : "none,multi,spillway",
		",", 0);
	g_autoptr(GPtrArray) policies = g_ptr_array_new();

	for (char **name = names; *name; name++) {
		const policy_t *policy = policy_find(g_strstrip(*name));

		if (!policy) {
			command_fail(STATUS_USAGE,
				     "no policy '%s'; --help lists them",
				     *name);
			return NULL;
		}
		g_ptr_array_add(policies, (void *) policy);
	}
	if (!policies->len)
		command_fail(STATUS_USAGE, "--policy names no policy");
	else if (options->schedule && policies->len > 1)
		command_fail(STATUS_USAGE, "--schedule needs one --policy");
	else
		return g_steal_pointer(&policies);
	return NULL;
}

static int choose_backfill_and_guess(const options_t *options,
				     replay_setup_t *setup)
{
	static const char *const guesses[] = { [GUESS_NEAREST] = "nearest",
					       [GUESS_LIMIT] = "limit",
					       [GUESS_LAST_TWO] = "last-two" };

	if (options->reservations != NOT_GIVEN &&
	    (options->reservations < 1 ||
	     options->reservations > MAX_RESERVATIONS))
		return command_fail(STATUS_USAGE,
				    "--reservations must be from 1 to %d",
				    MAX_RESERVATIONS);
	setup->reservations = MAX(options->reservations, 0);
	setup->guess = GUESS_NEAREST;
	if (!options->predictor)
		return STATUS_OK;
	for (size_t i = 0; i < G_N_ELEMENTS(guesses); i++) {
		setup->guess = i;
		if (g_str_equal(options->predictor, guesses[i]))
			return STATUS_OK;
	}
	return command_fail(STATUS_USAGE,
			    "no predictor '%s'; expected nearest, limit or "
			    "last-two",
			    options->predictor);
}

static void warn_of_exemptions(const settings_t *settings)
{
	for (int i = 0; i < settings->partition_count; i++) {
		const partition_settings_t *home = &settings->partitions[i];

		if (home->jobs != JOBS_ALL) {
			command_fail(STATUS_USAGE,
				     "warning: a replay ignores spillway_jobs, "
				     "as if it were all");
			return;
		}
	}
}

static void draw_progress(const policy_t *policy, double share)
{
	g_autofree char *bar = g_strnfill(share * BAR_WIDTH, '#');

	fprintf(stderr, "\r%-16s[%-*s] %3.0f%%", policy->name, BAR_WIDTH, bar,
		100 * share);
}

typedef struct {
	const replay_setup_t *setup;
	const replay_result_t *result;
} schedule_t;

static void print_schedule(const void *content, FILE *out)
{
	const schedule_t *schedule = content;
	const replay_setup_t *setup = schedule->setup;
	const replay_result_t *result = schedule->result;
	const settings_t *settings = setup->settings;
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

	for (int i = 0; i < settings->partition_count; i++)
		g_ptr_array_add(names,
				table_harmless(settings->partitions[i].name));
	fputs("job\tsubmit\tstart\tpartition\n", out);
	for (size_t i = 0; i < setup->trace->jobs->len; i++) {
		const trace_job_t *job =
			&g_array_index(setup->trace->jobs, trace_job_t, i);

		if (!isnan(result->start[i]))
			fprintf(out,
				"%" G_GUINT64_FORMAT "\t%.15g\t%.15g\t%s\n",
				job->id, job->submit, result->start[i],
				(char *) names->pdata[result->partition[i]]);
	}
}

static int present(const options_t *options, report_t report,
		   const char *params)
{
	const comparison_t *comparison = report.comparison;
	const replay_setup_t *setup = comparison->setup;
	g_autoptr(GError) error = NULL;
	g_autofree char *offer =
		verdict_is_nothing(comparison)
			? NULL
			: params_to_offer(params, setup->settings,
					  comparison->routes,
					  setup->site->has_real_nodes);

	if (options->json)
		table_print_json(comparison_to_json(comparison, offer), stdout);
	else
		comparison_print(comparison, offer, stdout);
	report.offer = offer;
	if (options->html && !report_write(&report, options->html, &error))
		return command_fail(STATUS_FAILED, "%s", error->message);
	return STATUS_OK;
}

static int compare(const options_t *options, const GPtrArray *policies,
		   replay_setup_t *setup, const char *params)
{
	g_autoptr(comparison_t) comparison = comparison_new(setup);
	g_autoptr(recording_t) recording =
		options->html ? recording_new(setup) : NULL;
	g_autoptr(GError) error = NULL;

	for (size_t i = 0; i < policies->len; i++) {
		g_autoptr(replay_result_t) result =
			replay_run(setup, policies->pdata[i]);

		if (setup->progress)
			fputs("\r\033[K", stderr);
		comparison_add(comparison, result);
		if (recording)
			recording_add(recording, result);
		if (options->schedule &&
		    !command_write_file(options->schedule, print_schedule,
					&(schedule_t){ setup, result }, &error))
			return command_fail(STATUS_FAILED, "%s",
					    error->message);
	}
	return present(
		options,
		(report_t){ options->source, NULL, comparison, recording },
		params);
}

static int replay_trace(const options_t *options, const GPtrArray *policies,
			replay_setup_t setup)
{
	const site_choice_t choice = {
		.conf = options->conf,
		.partitions = options->partitions,
		.params = options->params,
		.accounts = (const char *const *) options->accounts
	};
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autoptr(settings_t) settings = NULL;
	g_autoptr(site_t) site = NULL;
	g_autofree char *params = NULL;
	int status = site_choose(&choice, setup.trace, &site);

	if (status)
		return status;
	for (int i = 0; i < (int) site->partitions->len; i++)
		g_ptr_array_add(names, (char *) site_partition(site, i)->name);
	params = params_with_group(site->params, names);
	settings = site->has_real_nodes ? params_parse(params, names)
					: params_parse_for_pools(params, names);
	if (!settings)
		return STATUS_USAGE;
	warn_of_exemptions(settings);
	doors_add_note(site, settings);
	setup.site = site;
	setup.settings = settings;
	if (isatty(STDERR_FILENO))
		setup.progress = draw_progress;
	return compare(options, policies, &setup, params);
}

static int replay_fork_join(const options_t *options,
			    const workload_t *workload)
{
	g_autoptr(table_t) table = NULL;

	if (options->partitions || options->policies || options->params ||
	    options->schedule || options->html || options->conf ||
	    options->accounts)
		return command_fail(STATUS_USAGE,
				    "fork-join runs on one partition of its "
				    "own, and takes only --seed and --json");
	table = generate_fork_join(workload);
	table_print(table, options->json ? TABLE_JSON : TABLE_TEXT, true,
		    stdout);
	return STATUS_OK;
}

/* Partitions that share nodes share the load of those too. */
static bool size_by_conf(const char *conf, sizes_t *sizes, workload_t *workload,
			 GError **error)
{
	g_autoptr(site_t) site = site_read_conf(conf, NULL, NULL, error);
	double cpus = 0;

	for (int i = 0; site && i < (int) site->partitions->len; i++) {
		const site_partition_t *partition = site_partition(site, i);

		if (partition->is_closed || partition->size.cpus <= 0)
			continue;
		sizes_set(sizes, partition->name, partition->size.cpus,
			  partition->source);
		cpus += partition->size.cpus;
	}
	if (cpus > 0)
		workload->load *= MIN(site_size(site, NULL).cpus / cpus, 1);
	return site;
}

static int replay_generated(options_t *options, const GPtrArray *policies,
			    replay_setup_t setup)
{
	g_autoptr(trace_t) trace = NULL;
	g_autoptr(sizes_t) sizes = sizes_new();
	g_autoptr(GError) error = NULL;
	workload_t workload;

	if (!workload_parse(options->generate, &workload, &error))
		return command_fail(STATUS_USAGE, "--generate: %s",
				    error->message);
	workload.seed = setup.seed;
	if (workload.kind == WORKLOAD_FORK_JOIN)
		return replay_fork_join(options, &workload);
	if (!options->partitions && !options->conf)
		options->partitions = g_strdup(GENERATE_PARTITIONS);
	if (options->conf &&
	    !size_by_conf(options->conf, sizes, &workload, &error))
		return command_fail(STATUS_FAILED, "%s", error->message);
	if (!options->conf && !sizes_parse(sizes, options->partitions, &error))
		return command_fail(STATUS_USAGE, "%s", error->message);
	if (!sizes->names->len)
		return command_fail(STATUS_USAGE, "%s names no partition",
				    options->conf ? options->conf
						  : "--partitions");
	trace = generate_poisson(&workload, sizes);
	setup.trace = trace;
	return replay_trace(options, policies, setup);
}

static int replay_files(options_t *options, const GPtrArray *policies,
			replay_setup_t setup, char **paths)
{
	g_autofree char *source = g_strjoinv(", ", paths);
	g_autoptr(GError) error = NULL;
	g_autoptr(trace_t) trace = trace_read((const char *const *) paths,
					      options->columns, &error);

	if (!trace)
		return command_fail(STATUS_FAILED, "%s", error->message);
	for (size_t i = 0; i < trace->warnings->len; i++)
		command_fail(STATUS_OK, "warning: %s",
			     (char *) trace->warnings->pdata[i]);
	options->source = source;
	setup.trace = trace;
	return replay_trace(options, policies, setup);
}

int replay_command(int argc, char **argv)
{
	g_auto(options_t) options = { .reservations = NOT_GIVEN, .seed = 1 };
	g_autoptr(GPtrArray) policies = NULL;
	replay_setup_t setup = { 0 };

	if (!parse_options(&argc, &argv, &options))
		return STATUS_USAGE;
	if (options.generate ? argc != 1 : argc < 2)
		return command_fail(
			STATUS_USAGE,
			"expected either traces or --generate; see --help");
	if (options.conf && options.partitions)
		return command_fail(
			STATUS_USAGE,
			"--conf and --partitions both give the cluster; "
			"to try other sizes, change a copy of the file");
	policies = choose_policies(&options);
	if (!policies || choose_backfill_and_guess(&options, &setup))
		return STATUS_USAGE;
	setup.seed = options.seed;
	options.source = options.generate;
	if (options.generate)
		return replay_generated(&options, policies, setup);
	return replay_files(&options, policies, setup, argv + 1);
}
