#include "contrib/cli/check/check.h"

#include <string.h>

#include "contrib/cli/check/findings.h"
#include "contrib/cli/check/print.h"
#include "contrib/cli/check/release.h"
#include "contrib/cli/command.h"
#include "contrib/cli/conf_reader.h"

/* clang-format off */
static const char summary[] =
	"Checks Spillway's options, routes and build against the installed Slurm.\n"
	"It asks no daemon. The file is SLURM_CONF, or Slurm's own, unless one is given.\n"
	"The exit status is 1 if there is an error.";

static const char examples[] =
	"Examples:\n"
	"  spillway check && scontrol reconfigure\n"
	"  spillway check --strict /etc/slurm/slurm.conf.new\n"
	"  spillway check --slurmctld /opt/slurm-next/sbin/slurmctld\n";
/* clang-format on */

/* The key that the line says was given twice, if that loses nothing. */
static const char *harmless_repeat(json_object *report, const char *line)
{
	json_object *key;

	document_each (key, document_member(report, "harmless_repeats"))
		if (g_str_has_prefix(line, json_object_get_string(key)) &&
		    strstr(line, "more than once"))
			return json_object_get_string(key);
	return NULL;
}

/* There is no report if the parser gave up. */
static void add_complaints(json_object *findings, const char *complaints,
			   json_object *report)
{
	g_auto(GStrv) lines = conf_reader_lines(complaints);

	for (char **line = lines; *line; line++) {
		const char *key = harmless_repeat(report, *line);

		if (key)
			findings_add(findings, SEVERITY_NOTE, "slurm_conf",
				     "an earlier %s line has no effect; remove "
				     "it, or Slurm logs an error",
				     key);
		else
			findings_add(findings,
				     report ? SEVERITY_WARNING : SEVERITY_ERROR,
				     "slurm_conf", "%s", *line);
	}
}

/* Returns what spillway-conf knows of the file, or else an empty object. */
static json_object *examine(json_object *findings, const char *conf,
			    const char *slurmctld)
{
	g_autofree char *complaints = NULL;
	json_object *report, *finding;

	if (*BUILT_FOR && !release_check_slurm(findings, slurmctld, conf))
		return json_object_new_object();
	report = conf_reader_ask("check", conf, &complaints);
	add_complaints(findings, complaints, report);
	if (!report)
		return json_object_new_object();
	json_object_object_del(report, "harmless_repeats");
	release_check_plugin(
		findings, document_text(report, "plugin_dir"),
		document_says(report, "scheduler", "sched/spillway"));
	document_each (finding, document_member(report, "findings"))
		json_object_array_add(findings, json_object_get(finding));
	return report;
}

static int count_findings(json_object *findings, const char *severity)
{
	json_object *finding;
	int count = 0;

	document_each (finding, findings)
		count += document_says(finding, "severity", severity);
	return count;
}

static void print_report(json_object *report, int errors, int warnings,
			 bool all)
{
	check_print_findings(document_member(report, "findings"), all);
	if (!document_member(report, "file")) {
		puts("The options and routes were not checked.");
		return;
	}
	document_say("%s: %d error%s, %d warning%s (mode %s, %.0f of %.0f "
		     "routes open, Slurm " BUILT_FOR ")",
		     document_text(report, "file"), errors,
		     errors == 1 ? "" : "s", warnings, warnings == 1 ? "" : "s",
		     document_text(report, "mode"),
		     document_number(report, "routes_open"),
		     document_number(report, "routes"));
}

int check_command(int argc, char **argv)
{
	g_autoptr(json_object) report = NULL;
	g_autofree char *slurmctld = NULL;
	gboolean json = false, strict = false, all = false;
	json_object *findings;
	int errors, warnings;
	bool ok;
	/* clang-format off */
	const GOptionEntry entries[] = {
		{ "slurmctld", 0, 0, G_OPTION_ARG_FILENAME, &slurmctld, "The controller that will run (default: the one on PATH)", "FILE" },
		{ "strict", 0, 0, G_OPTION_ARG_NONE, &strict, "Fail on warnings too", NULL },
		{ "all", 0, 0, G_OPTION_ARG_NONE, &all, "Print every finding, even if they fill more than a screen", NULL },
		{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL },
		{ 0 }
	};
	/* clang-format on */

	if (!command_parse(&argc, &argv, entries, "[slurm.conf]", summary,
			   examples))
		return STATUS_USAGE;
	if (argc > 2)
		return command_fail(STATUS_USAGE, "give one file; see --help");
	findings = json_object_new_array();
	report = examine(findings, argc > 1 ? argv[1] : NULL, slurmctld);
	errors = count_findings(findings, SEVERITY_ERROR);
	warnings = count_findings(findings, SEVERITY_WARNING);
	ok = document_member(report, "file") && !errors &&
	     !(strict && warnings);
	json_object_object_add(report, "findings", findings);
	json_object_object_add(report, "built_for",
			       table_json_text(*BUILT_FOR ? BUILT_FOR : NULL));
	json_object_object_add(report, "ok", json_object_new_boolean(ok));
	if (json)
		table_print_json(g_steal_pointer(&report), stdout);
	else
		print_report(report, errors, warnings, all);
	return ok ? STATUS_OK : STATUS_FAILED;
}
