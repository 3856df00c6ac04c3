#include "contrib/cli/check/conf/review.h"

#include "contrib/cli/check/conf/answer.h"
#include "contrib/cli/check/conf/review_options.h"
#include "contrib/cli/check/conf/review_routes.h"
#include "contrib/cli/check/conf/suggest_routes.h"
#include "contrib/cli/check/findings.h"

/* A guest partition is there to let in jobs that the receiver would not. */
static bool has_direct_route(const settings_t *settings)
{
	for (int i = 0; i < settings->partition_count; i++)
		if (settings->partitions[i].take_count &&
		    !settings->partitions[i].via)
			return true;
	return false;
}

void review_job_submit(json_object *findings, const char *severity)
{
	/* Those of Slurm's that do not look at a job's partition */
	static const char blind[] =
		"defaults,logging,pbs,require_timelimit,throttle";
	const char *list = slurm_conf.job_submit_plugins;
	g_auto(GStrv) plugins = g_strsplit(list ? list : "", ",", 0);

	for (char **plugin = plugins; *plugin; plugin++) {
		const char *slash = strrchr(*plugin, '/');
		const char *name = slash ? slash + 1 : *plugin;

		if (g_str_equal(name, "all_partitions"))
			findings_add(findings, severity, "job_submit",
				     "job_submit/all_partitions puts a job "
				     "that names no partition in all that its "
				     "user may use, and it then moves only to "
				     "the others");
		else if (!words_meet(name, blind))
			findings_add(findings, severity, "job_submit",
				     "job_submit/%s is not run again when a "
				     "job moves, so a route passes by its "
				     "rules for the receiver; keep only the "
				     "routes that those rules would allow",
				     name);
	}
}

static void review_windows(json_object *findings)
{
	if (!cluster_gives_whole_nodes() &&
	    !strcasestr(slurm_conf.sched_params, "bf_window_linear="))
		findings_add(
			findings, SEVERITY_NOTE, reason_code(REASON_END_WINDOW),
			"backfill merges the ends of running jobs in windows "
			"that "
			"double, and some jobs stay so as not to shift those; "
			"bf_window_linear=60 in SchedulerParameters lets most "
			"of them move, "
			"but makes backfill slower (end_window)");
}

static void review_metrics_file(json_object *findings, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);

	if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
		findings_add(findings, SEVERITY_WARNING, "metrics_file",
			     "spillway_metrics_file: there is no folder %s",
			     folder);
	if (!g_str_has_suffix(path, ".prom"))
		findings_add(findings, SEVERITY_NOTE, "metrics_file",
			     "spillway_metrics_file: node_exporter reads only "
			     "names that end in .prom");
}

static void suggest(json_object *report, json_object *findings,
		    const survey_t *survey, const settings_t *settings)
{
	plan_t plan = plan_make(survey, settings);
	g_autofree char *groups = suggest_groups(&plan);

	answer_text(report, "suggested_groups", groups);
	findings_add(findings, SEVERITY_WARNING, "no_route",
		     "no route is set, so nothing moves. `spillway suggest` "
		     "%s%s%s",
		     plan.route_count ? "prints the lines to add"
				      : "says why it finds none",
		     groups ? ", with spillway_groups=" : "", groups ?: "");
	plan_clear(&plan);
}

/* Returns how many routes ordinary users' jobs can take. */
static int review_settings(json_object *report, json_object *findings,
			   const survey_t *survey, const settings_t *settings)
{
	int open = review_routes(findings, survey, settings);

	if (settings->route_count)
		review_job_submit(findings, has_direct_route(settings)
						    ? SEVERITY_WARNING
						    : SEVERITY_NOTE);
	else
		suggest(report, findings, survey, settings);
	if (open)
		review_windows(findings);
	if (settings->metrics_file)
		review_metrics_file(findings, settings->metrics_file);
	return open;
}

void review_conf(json_object *report)
{
	json_object *findings = json_object_new_array();
	cluster_t cluster = cluster_read(findings);
	settings_t *settings;
	survey_t survey;
	int open = 0;

	cluster_find_dangers(&cluster);
	survey = survey_take(&cluster);
	settings = review_options(findings, &survey);
	if (settings)
		open = review_settings(report, findings, &survey, settings);
	if (!cluster_uses_spillway())
		findings_add(
			findings, SEVERITY_WARNING, "scheduler",
			"SchedulerType is %s, so Spillway is not loaded; set "
			"SchedulerType=sched/spillway and restart slurmctld",
			slurm_conf.schedtype);
	answer_text(report, "mode",
		    settings ? settings_mode_name(settings) : "error");
	json_object_object_add(
		report, "routes",
		json_object_new_int(settings ? settings->route_count : 0));
	json_object_object_add(report, "routes_open",
			       json_object_new_int(open));
	json_object_object_add(report, "findings", findings);
	settings_free(settings);
	survey_clear(&survey);
	cluster_clear(&cluster);
}
