/*
 * spillway-conf locate|check: reads SLURM_CONF, or Slurm's default file, with
 * Slurm's own parser and prints JSON for the spillway command. On a bad file
 * the parser says why and ends the process. -V prints the release of Slurm's
 * library, without which nothing else is safe to ask.
 */
#include <errno.h>
#include <unistd.h>

#include "contrib/cli/check/conf/cluster.h"
#include "contrib/cli/check/conf/review.h"
#include "contrib/cli/command.h"
#include "contrib/cli/table.h"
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
#if SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER) == 23 &&                         \
	SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER) == 2
	return slurm_conf_init_load(file, false);
#else
	return slurm_conf_init(file);
#endif
}

static void add_text(json_object *report, const char *key, const char *text)
{
	json_object_object_add(report, key, table_json_text(text));
}

int main(int argc, char **argv)
{
	/* Given no name, Slurm would ask the network for a configuration. */
	g_autofree char *file =
		g_strdup(g_getenv("SLURM_CONF") ?: default_slurm_config_file);
	log_options_t logging = LOG_OPTS_STDERR_ONLY;
	char name[] = "slurmctld";
	json_object *report;

	if (argc != 2) {
		fputs("spillway-conf is run by `spillway check`\n", stderr);
		return STATUS_USAGE;
	}
	if (g_str_equal(argv[1], "-V")) {
		print_slurm_version();
		return STATUS_OK;
	}
	if (!is_usable(file))
		return STATUS_FAILED;
	logging.stderr_level = LOG_LEVEL_ERROR;
	log_init(name, logging, 0, NULL);
	if (parse(file) != SLURM_SUCCESS)
		return STATUS_FAILED;
	report = json_object_new_object();
	add_text(report, "file", file);
	add_text(report, "scheduler", slurm_conf.schedtype);
	add_text(report, "plugin_dir", slurm_conf.plugindir);
	add_text(report, "state_dir", slurm_conf.state_save_location);
	if (g_str_equal(argv[1], "check"))
		review_conf(report);
	table_print_json(report, stdout);
	return STATUS_OK;
}
