#include "contrib/cli/check/conf/review.h"

#include "contrib/cli/check/conf/suggest.h"
#include "contrib/cli/check/findings.h"
#include "contrib/cli/table.h"

/* The plugin skips an unknown partition, but it is nearly always a slip. */
static void hear(void *findings, complaint_t kind, const char *text)
{
	findings_add(findings, SEVERITY_ERROR,
		     kind == COMPLAINT_ERROR ? "option" : "partition", "%s",
		     text);
}

/* Donors that meet the same obstacle in one receiver */
typedef struct {
	obstacle_t obstacle;
	GString *donors;
} shared_t;

static void share(GArray *shared, const obstacle_t *obstacle, const char *donor)
{
	shared_t fresh = { *obstacle, NULL };

	for (guint i = 0; i < shared->len; i++) {
		shared_t *known = &g_array_index(shared, shared_t, i);

		if (g_str_equal(known->obstacle.text, obstacle->text)) {
			g_string_append_printf(known->donors, "+%s", donor);
			return;
		}
	}
	fresh.obstacle.text = g_strdup(obstacle->text);
	fresh.donors = g_string_new(donor);
	g_array_append_val(shared, fresh);
}

static void report_and_clear(json_object *findings, shared_t *shared,
			     const char *receiver)
{
	const obstacle_t *obstacle = &shared->obstacle;
	const char *code = reason_code(obstacle->reason);

	findings_add(
		findings, obstacle->is_total ? SEVERITY_WARNING : SEVERITY_NOTE,
		code, "route %s>%s %s %s (%s)", shared->donors->str, receiver,
		obstacle->is_total ? "can never carry a job:" : "carries only",
		obstacle->text, code);
	g_free(obstacle->text);
	g_string_free(shared->donors, true);
}

/* Returns how many routes into the receiver can carry a job. */
static int review_receiver(json_object *findings, const cluster_t *cluster,
			   const settings_t *settings, int to)
{
	g_autoptr(GArray) shared = g_array_new(false, false, sizeof(shared_t));
	int open = 0;

	for (int from = 0; from < cluster->count; from++) {
		g_autoptr(GArray) obstacles = NULL;

		if (!settings_gives_to(&settings->partitions[from], to))
			continue;
		obstacles = route_obstacles(cluster, settings, from, to);
		open += !route_is_shut(obstacles);
		for (guint i = 0; i < obstacles->len; i++)
			share(shared, &g_array_index(obstacles, obstacle_t, i),
			      cluster->names[from]);
	}
	for (guint i = 0; i < shared->len; i++)
		report_and_clear(findings, &g_array_index(shared, shared_t, i),
				 cluster->names[to]);
	return open;
}

static void review_job_submit(json_object *findings)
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
			findings_add(findings, SEVERITY_WARNING, "job_submit",
				     "job_submit/all_partitions puts a job "
				     "that names no partition in all of them, "
				     "and such a job is never moved");
		else if (!words_meet(name, blind))
			findings_add(findings, SEVERITY_WARNING, "job_submit",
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
		    const cluster_t *cluster, const settings_t *settings)
{
	g_autofree char *groups = suggest_groups(cluster, settings);

	json_object_object_add(report, "suggested_groups",
			       table_json_text(groups));
	if (groups)
		findings_add(findings, SEVERITY_WARNING, "no_route",
			     "no route is set, so nothing moves. For the "
			     "partitions with like nodes and like access, add "
			     "to SchedulerParameters: spillway_groups=%s",
			     groups);
	else
		findings_add(
			findings, SEVERITY_WARNING, "no_route",
			"no route is set, so nothing moves. No two partitions "
			"have like nodes and like access; write "
			"spillway_routes=DONOR>RECEIVER where jobs may go");
}

/* Returns how many routes can carry a job. */
static int review_settings(json_object *report, json_object *findings,
			   const cluster_t *cluster, const settings_t *settings)
{
	int open = 0;

	for (int to = 0; to < cluster->count; to++)
		open += review_receiver(findings, cluster, settings, to);
	if (settings->route_count)
		review_job_submit(findings);
	else
		suggest(report, findings, cluster, settings);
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
	settings_t *settings =
		settings_parse(slurm_conf.sched_params, cluster.names,
			       cluster.count, (listener_t){ hear, findings });
	int open = 0;

	cluster_find_dangers(&cluster);
	if (settings)
		open = review_settings(report, findings, &cluster, settings);
	if (g_strcmp0(slurm_conf.schedtype, "sched/spillway"))
		findings_add(
			findings, SEVERITY_WARNING, "scheduler",
			"SchedulerType is %s, so Spillway is not loaded; set "
			"SchedulerType=sched/spillway and restart slurmctld",
			slurm_conf.schedtype);
	json_object_object_add(
		report, "mode",
		table_json_text(settings ? settings_mode_name(settings)
					 : "error"));
	json_object_object_add(
		report, "routes",
		json_object_new_int(settings ? settings->route_count : 0));
	json_object_object_add(report, "routes_open",
			       json_object_new_int(open));
	json_object_object_add(report, "findings", findings);
	settings_free(settings);
	cluster_clear(&cluster);
}
