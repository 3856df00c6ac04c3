#include "contrib/cli/report/accounting.h"

#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#include "contrib/cli/command.h"
#include "contrib/cli/table.h"
#include "contrib/cli/trace/trace_file.h"

/* The comment is last, since it may hold anything. */
static const char format[] =
	"--format=JobID,JobIDRaw,Partition,User,Account,State,Submit,Eligible,"
	"Start,End,ElapsedRaw,AllocTRES,ReqTRES,NodeList,Constraints,"
	"AdminComment";

/* These commands go on retrying a daemon that is down. */
#define BRIEFLY "timeout", "--signal=KILL", "10"

/* sacct takes no smaller number for a time. */
#define EARLIEST 1e6

GStrv accounting_environment(const char *conf)
{
	g_auto(GStrv) names = g_listenv();
	GStrv environment = g_get_environ();

	for (char **name = names; *name; name++)
		if (g_str_has_prefix(*name, "SQUEUE_") ||
		    g_str_has_prefix(*name, "SACCT_"))
			environment = g_environ_unsetenv(environment, *name);
	if (conf)
		environment =
			g_environ_setenv(environment, "SLURM_CONF", conf, true);
	return g_environ_setenv(environment, "SLURM_TIME_FORMAT", "%s", true);
}

/* The command's output, or NULL if it fails. */
static char *ask(const char *conf, const char *const *argv)
{
	g_auto(GStrv) environment = accounting_environment(conf);
	g_autofree char *output = NULL;
	int status;

	if (!g_spawn_sync(NULL, (char **) argv, environment,
			  G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
			  NULL, NULL, &output, NULL, &status, NULL) ||
	    status)
		return NULL;
	return g_steal_pointer(&output);
}

static void write_to(void *file)
{
	dup2(*(int *) file, STDOUT_FILENO);
}

static bool refuse_for(char *complaint, GError **error)
{
	g_autofree char *cause =
		table_harmless(g_strdelimit(g_strstrip(complaint), "\n", ' '));

	if (strstr(cause, "accounting storage is disabled"))
		return REFUSE(error,
			      "this cluster has no accounting "
			      "(AccountingStorageType), so sacct knows no job");
	return REFUSE(error, "sacct failed: %s", cause);
}

static bool run_sacct(const char *conf, const char *const *choice, int file,
		      GError **error)
{
	const char *argv[] = { "sacct",	       "--allusers", "--allocations",
			       "--duplicates", "--local",    "--noconvert",
			       "--parsable2",  format,	     choice[0],
			       choice[1],      NULL };
	g_auto(GStrv) environment = accounting_environment(conf);
	g_autofree char *complaint = NULL;
	int status;

	if (!g_spawn_sync(NULL, (char **) argv, environment,
			  G_SPAWN_SEARCH_PATH, write_to, &file, NULL,
			  &complaint, &status, error)) {
		g_prefix_error(error, "no accounting can be read here: ");
		return false;
	}
	/* If it loses slurmdbd, sacct may print its header and succeed. */
	return (!status && !strstr(complaint, "Problem talking")) ||
	       refuse_for(complaint, error);
}

/* Through a file with no name, since a year's jobs can be gigabytes. */
static trace_t *read_sacct(const char *conf, const char *const *choice,
			   GError **error)
{
	g_autofree char *name = NULL, *path = NULL;
	int file = g_file_open_tmp("spillway-XXXXXX", &name, error);
	trace_t *trace = NULL;

	if (file < 0)
		return NULL;
	g_unlink(name);
	path = g_strdup_printf("/proc/self/fd/%d", file);
	if (run_sacct(conf, choice, file, error)) {
		trace = trace_read_all((const char *[]){ path, NULL }, NULL,
				       error);
		g_prefix_error(error, "in the output of sacct: ");
	}
	close(file);
	return trace;
}

trace_t *accounting_of_period(const char *conf, double since, double until,
			      GError **error)
{
	g_autofree char *start =
		g_strdup_printf("--starttime=uts%.0f", fmax(since, EARLIEST));
	g_autofree char *end =
		g_strdup_printf("--endtime=uts%.0f", fmax(until, EARLIEST));

	return read_sacct(conf, (const char *[]){ start, end }, error);
}

trace_t *accounting_of_job(const char *conf, const char *job, GError **error)
{
	return read_sacct(conf, (const char *[]){ "--jobs", job }, error);
}

static bool has_line(const char *text, const char *pattern)
{
	return text && g_regex_match_simple(pattern, text,
					    G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/*
 * The first PrivateData is slurm.conf's, which does not bind sacct. From Slurm
 * 26.05 on, the second one is only a copy of it.
 */
accounting_view_t accounting_view(const char *conf)
{
	g_autofree char *config =
		ask(conf, (const char *[]){ BRIEFLY, "sacctmgr", "--readonly",
					    "show", "config", NULL });
	const char *of_database =
		config ? strstr(config, "SlurmDBD configuration") : NULL;
	g_autofree char *release =
		ask(conf,
		    (const char *[]){ BRIEFLY, "sacctmgr", "--version", NULL });
	bool is_told = of_database && has_line(release, " 2[2-5]\\.");
	g_autofree char *is_slurm_user =
		g_strdup_printf("^SlurmUser(Id)? .*\\(%u\\)$", getuid());
	g_autofree char *name = g_strconcat("name=", g_get_user_name(), NULL);
	g_autofree char *rights = NULL;

	if (!getuid() || has_line(config, is_slurm_user) ||
	    (is_told && !has_line(of_database, "^PrivateData .*\\bjobs\\b")))
		return VIEW_ALL;
	rights = ask(conf, (const char *[]){ BRIEFLY, "sacctmgr", "--readonly",
					     "--parsable2", "--noheader",
					     "show", "user", "withcoord", name,
					     "format=AdminLevel,Coordinators",
					     NULL });
	if (has_line(rights, "^(Operator|Administrator)\\|"))
		return VIEW_ALL;
	if (is_told)
		return VIEW_PARTIAL;
	return has_line(rights, "\\|.") ? VIEW_PERHAPS_ACCOUNTS
					: VIEW_PERHAPS_OWN;
}

char *accounting_live_comments(const char *conf)
{
	return ask(conf,
		   (const char *[]){
			   BRIEFLY, "squeue", "--all", "--local", "--noheader",
			   "--states=running,suspended,completing,configuring",
			   "--Format=JobID:|,admin_comment:", NULL });
}
