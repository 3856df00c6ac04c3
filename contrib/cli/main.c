/* The `spillway` command: picks the subcommand. */
#include "contrib/cli/command.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "contrib/cli/check/check.h"
#include "contrib/cli/conf_reader.h"
#include "contrib/cli/explain/explain.h"
#include "contrib/cli/replay/replay_command.h"
#include "contrib/cli/report/report_command.h"
#include "contrib/cli/solve/solve.h"
#include "contrib/cli/status/status.h"
#include "contrib/cli/suggest/suggest.h"
#include "contrib/cli/tune/tune.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "check", check_command,
	  "check slurm.conf and the build, before a restart" },
	{ "suggest", suggest_command,
	  "print the lines to add to slurm.conf, and their cost" },
	{ "status", status_command,
	  "show levels, thresholds and guests, per partition" },
	{ "explain", explain_command,
	  "say why a job moved, or what keeps it at home" },
	{ "report", report_command,
	  "say what guests used, and what that cost the owners" },
	{ "replay", replay_command,
	  "replay a job history under several policies" },
	{ "solve", solve_command, "solve the Markov model" },
	{ "tune", tune_command, "show what the tuner picks for a load" },
	{ NULL, NULL, NULL },
};

static void print_usage(FILE *out)
{
	fputs("Usage: spillway COMMAND [OPTION...]\n\n", out);
	for (const struct command *c = commands; c->name; c++)
		fprintf(out, "  %-9s%s\n", c->name, c->summary);
	fputs("\nExamples:\n"
	      "  spillway replay jobs.psv\n"
	      "  spillway suggest /etc/slurm/slurm.conf\n"
	      "  spillway check /etc/slurm/slurm.conf\n"
	      "  spillway status --iterate 5\n"
	      "  spillway explain 4711\n"
	      "\n`spillway COMMAND --help` lists options and more examples, "
	      "and\n"
	      "`spillway --version` the Slurm release that it is built for.\n"
	      "The options for slurm.conf are in sched_spillway(8).\n",
	      out);
}

static int dispatch(int argc, char **argv)
{
	if (argc < 2) {
		print_usage(stderr);
		return STATUS_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
		print_usage(stdout);
		return STATUS_OK;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
		printf("spillway " PACKAGE_VERSION " (%s)\n",
		       *BUILT_FOR ? "built for Slurm " BUILT_FOR
				  : "built without the plugin");
		return STATUS_OK;
	}
	for (const struct command *c = commands; c->name; c++) {
		if (!strcmp(argv[1], c->name)) {
			g_autofree char *name =
				g_strconcat("spillway ", c->name, NULL);

			g_set_prgname(name);
			return c->run(argc - 1, argv + 1);
		}
	}
	return command_fail(STATUS_USAGE, "no command '%s'; see --help",
			    argv[1]);
}

int main(int argc, char **argv)
{
	int status;

	/* Only the character set: numbers always have a decimal point. */
	setlocale(LC_CTYPE, "");
	g_set_prgname("spillway");
	status = dispatch(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		return command_fail(STATUS_FAILED, "cannot write the output");
	return status;
}
