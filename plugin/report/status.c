#include "plugin/report/status.h"

#include "plugin/files.h"

typedef struct {
	const modules_t *modules;
	const char *stopped;
} snapshot_t;

static void print_source(FILE *out, const char *key, bool is_auto,
			 const tuned_partition_t *tuned)
{
	output_text(out, key,
		    !is_auto			  ? "fixed"
		    : tuned->status == TUNER_COLD ? "default"
						  : "tuned");
}

static void print_receivers(FILE *out, const settings_t *settings, int index)
{
	const partition_settings_t *donor = &settings->partitions[index];

	fputs(",\"receivers\":[", out);
	for (int i = 0; i < donor->give_count; i++) {
		fputs(i ? "," : "", out);
		output_string(out, settings->partitions[donor->give[i]].name);
	}
	fputc(']', out);
}

void status_print_partition(FILE *out, const modules_t *modules, int index)
{
	const cluster_t *cluster = &modules->cluster;
	const partition_settings_t *settings = cluster_settings(cluster, index);
	const partition_view_t *view = &cluster->views[index];
	const tuned_partition_t *tuned = &modules->tuning.partitions[index];
	const census_t *census = &cluster->census[index];
	knobs_t knobs = modules->tuning.in_force[index];

	fputs("{\"name\":", out);
	output_string(out, settings->name);
	output_text(out, "state",
		    tuning_state(&modules->tuning, cluster, index));
	fprintf(out, ",\"routed\":%s",
		settings_is_routed(settings) ? "true" : "false");
	output_number(out, "level", rule_level(view));
	output_number(out, "phi", tuned->phi);
	output_number(out, "t1", knobs.t1);
	print_source(out, "t1_source", settings->t1.kind == THRESHOLD_AUTO,
		     tuned);
	output_number(out, "t2", knobs.t2);
	print_source(out, "t2_source", settings->t2.kind == THRESHOLD_AUTO,
		     tuned);
	output_number(out, "neighbours", knobs.neighbours);
	print_source(out, "neighbours_source",
		     settings->neighbours == NEIGHBOURS_AUTO, tuned);
	output_number(out, "cpus", view->capacity.cpus);
	output_number(out, "cpus_allocated", view->allocated.cpus);
	output_number(out, "cpus_lent", view->lent.cpus);
	output_number(out, "gpus_lent", view->lent.gpus);
	output_number(out, "behind_guests",
		      modules->delays.partitions[index].jobs);
	output_number(out, "owner_delay",
		      modules->delays.partitions[index].seconds);
	output_number(out, "waiting", census->waiting);
	output_number(out, "guests_in", census->guests_in);
	output_number(out, "guests_out", census->guests_out);
	output_number(out, "queued_in", view->incoming_count);
	output_number(out, "cpus_preemptable", view->preemptable.cpus);
	print_receivers(out, cluster->config.settings, index);
	fputc('}', out);
}

static void print_routes(FILE *out, const modules_t *modules)
{
	const char *separator = "";

	fputs(",\n\"routes\":[", out);
	array_each (route, modules->routes.routes) {
		fprintf(out, "%s{\"from\":", separator);
		output_string(out, (*route)->from);
		output_text(out, "to", (*route)->to);
		output_number(out, "moves", (*route)->moves);
		output_number(out, "recalls", (*route)->recalls);
		output_number(out, "closed_for",
			      MAX((*route)->closed_until - time(NULL), 0));
		fputc('}', out);
		separator = ",";
	}
	fputc(']', out);
}

static void print_counters(FILE *out, const modules_t *modules)
{
	const observed_t *observed = &modules->observe.totals;
	const char *separator = "";

	output_number(out, "moves", modules->routes.moves);
	output_number(out, "returns", modules->routes.returns);
	output_number(out, "recalls", modules->routes.recalls);
	fputs(",\n\"refusals\":{", out);
	for (int reason = 0; reason < REASON_COUNT; reason++) {
		if (!modules->log.refusals[reason])
			continue;
		fprintf(out, "%s\"%s\":%" PRIu64, separator,
			reason_code(reason), modules->log.refusals[reason]);
		separator = ",";
	}
	fprintf(out, "},\n\"observed\":{\"would_move\":%.0f",
		observed->would_move);
	output_number(out, "since",
		      observed->would_move > 0 ? observed->since : NAN);
	output_number(out, "started", observed->started);
	output_number(out, "wait_mean",
		      observed->started > 0
			      ? observed->waited / observed->started
			      : NAN);
	fputc('}', out);
}

static void print_running(FILE *out, const modules_t *modules)
{
	output_text(out, "mode", config_mode(&modules->cluster.config));
	output_text(out, "option_errors",
		    modules->cluster.config.option_errors);
	output_text(out, "model", tuning_status_name(modules->tuning.status));
	output_number(out, "cluster_phi", modules->tuning.cluster_phi);
	print_counters(out, modules);
	print_routes(out, modules);
	fputs(",\n\"partitions\":[", out);
	for (int i = 0; i < modules->cluster.layout.partition_count; i++) {
		fputs(i ? ",\n" : "\n", out);
		status_print_partition(out, modules, i);
	}
	fputc(']', out);
}

static void print_snapshot(FILE *out, const void *context)
{
	const snapshot_t *snapshot = context;

	fprintf(out, "{\"running\":%s", snapshot->stopped ? "false" : "true");
	output_text(out, "stopped", snapshot->stopped);
	output_number(out, "written", time(NULL));
	output_text(out, "version", SPILLWAY_VERSION);
	output_text(out, "slurm", SLURM_RELEASE);
	if (snapshot->modules->cluster.config.settings)
		print_running(out, snapshot->modules);
	fputs("}\n", out);
}

void status_write(const modules_t *modules, output_t *output,
		  const char *stopped)
{
	char *path = xstrdup_printf("%s/" STATUS_FILE,
				    modules->cluster.config.state_folder);

	output_replace(output, path, print_snapshot,
		       &(snapshot_t){ modules, stopped });
	xfree(path);
}
