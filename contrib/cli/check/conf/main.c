/*
 * spillway-conf locate|check|suggest|describe: reads SLURM_CONF, or Slurm's
 * default file, with Slurm's own parser and prints JSON for the spillway
 * command. On a bad file the parser says why and ends the process. -V prints
 * the release of Slurm's library, without which nothing else is safe to ask.
 */
#include <errno.h>
#include <unistd.h>

#include "contrib/cli/check/conf/answer.h"
#include "contrib/cli/check/conf/cluster.h"
#include "contrib/cli/check/conf/describe.h"
#include "contrib/cli/check/conf/fragment.h"
#include "contrib/cli/check/conf/review.h"
#include "contrib/cli/check/conf/partition_line.h"
#include "contrib/cli/check/conf/suggest.h"
#include "contrib/cli/command.h"
#include "src/common/proc_args.h"
#include "src/common/run_in_daemon.h"

/*
 * The parser tells only a daemon of some faults, such as a line given twice.
 * Newer releases know a daemon by this, and older ones by its name in the log.
 */
#ifdef IS_SLURMCTLD
uint32_t slurm_daemon = IS_SLURMCTLD;
#endif

/* Or the parser would wait a minute for an included file that is missing. */
unsigned sleep(unsigned seconds G_GNUC_UNUSED)
{
	return 0;
}

static bool is_usable(const char *file)
{
	if (access(file, R_OK))
		fprintf(stderr, "cannot read %s: %s\n", file,
			g_strerror(errno));
	else if (!g_file_test(file, G_FILE_TEST_IS_REGULAR))
		fprintf(stderr, "%s is not a regular file\n", file);
	else
		return true;
	return false;
}

/* Slurm 23.02 would also load its plugins, and ask munged for a credential. */
static int parse(const char *file)
{
#if IS_SLURM_23_02
	return slurm_conf_init_load(file, false);
#else
	return slurm_conf_init(file);
#endif
}

static void log_from(log_level_t level)
{
	log_options_t logging = LOG_OPTS_STDERR_ONLY;
	char name[] = "slurmctld";

	logging.stderr_level = level;
	log_init(name, logging, 0, NULL);
}

static json_object *locate(const char *file)
{
	json_object *report = json_object_new_object();

	answer_text(report, "file", file);
	answer_text(report, "scheduler", slurm_conf.schedtype);
	answer_text(report, "plugin_dir", slurm_conf.plugindir);
	answer_text(report, "state_dir", slurm_conf.state_save_location);
	return report;
}

/* Given no name, Slurm would ask the network for a configuration. */
static char *choose_file(bool may_be_cached)
{
	static const char cached[] = "/run/slurm/conf/slurm.conf";
	const char *named = g_getenv("SLURM_CONF");

	if (named)
		return g_strdup(named);
	if (may_be_cached && access(default_slurm_config_file, F_OK) &&
	    !access(cached, F_OK))
		return g_strdup(cached);
	return g_strdup(default_slurm_config_file);
}

/* Slurm 22.05 finds no included file beside a name without a slash. */
static char *with_slash(const char *file)
{
	return g_strconcat(strchr(file, '/') ? "" : "./", file, NULL);
}

/* After the full parse, which has said what is wrong with the file. */
static repeats_t find_repeats(const char *path)
{
	log_from(LOG_LEVEL_FATAL);
	return repeats_find(path);
}

/* Takes the file as slurmctld would. */
static json_object *answer_strictly(const char *request)
{
	g_autofree char *file = choose_file(false);
	g_autofree char *path = with_slash(file);
	json_object *report;

	log_from(LOG_LEVEL_ERROR);
	if (!is_usable(file) || parse(path) != SLURM_SUCCESS)
		return NULL;
	report = locate(file);
	if (g_str_equal(request, "check")) {
		review_conf(report);
		repeats_report(report, find_repeats(path));
	}
	return report;
}

/* Takes a file that has only some of a cluster's lines too. */
static bool parse_leniently(const char *path, const char *more,
			    fragment_t *fragment)
{
	/* What is wrong with the file is said once, by the full parse. */
	log_from(LOG_LEVEL_FATAL);
	if (!fragment_complete(path, more, fragment))
		return false;
	log_from(LOG_LEVEL_ERROR);
	return parse(path) == SLURM_SUCCESS;
}

static json_object *answer_suggest(void)
{
	g_autofree char *file = choose_file(true);
	g_autofree char *path = with_slash(file);
	g_autoptr(json_object) report = json_object_new_object();
	fragment_t fragment;

	if (!is_usable(file) || !parse_leniently(path, PROBE_LINES, &fragment))
		return NULL;
	answer_text(report, "file", file);
	return suggest_conf(report, find_repeats(path))
		       ? g_steal_pointer(&report)
		       : NULL;
}

/* The answer is an empty object if there is no such file. */
static json_object *answer_describe(void)
{
	g_autofree char *file = choose_file(true);
	g_autofree char *path = with_slash(file);
	bool is_missing = (access(file, F_OK) && errno == ENOENT) ||
			  g_str_equal(file, "/dev/null");
	g_autoptr(json_object) report = NULL;
	fragment_t fragment;

	if (!is_usable(file))
		return is_missing ? json_object_new_object() : NULL;
	if (!parse_leniently(path, "", &fragment))
		return NULL;
	report = locate(file);
	return describe_conf(report, &fragment) ? g_steal_pointer(&report)
						: NULL;
}

int main(int argc, char **argv)
{
	json_object *report;

	if (argc != 2) {
		fputs("spillway-conf is run by `spillway check`\n", stderr);
		return STATUS_USAGE;
	}
	if (g_str_equal(argv[1], "-V")) {
		print_slurm_version();
		return STATUS_OK;
	}
	if (g_str_equal(argv[1], "describe"))
		report = answer_describe();
	else if (g_str_equal(argv[1], "suggest"))
		report = answer_suggest();
	else
		report = answer_strictly(argv[1]);
	if (!report)
		return STATUS_FAILED;
	table_print_json(report, stdout);
	return STATUS_OK;
}
