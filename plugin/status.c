#include "plugin/status.h"

#include "plugin/files.h"

typedef struct {
	const balancer_t *balancer;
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

void status_print_partition(FILE *out, const balancer_t *balancer, int index)
{
	const partition_settings_t *settings =
		&balancer->settings->partitions[index];
	const partition_view_t *view = &balancer->views[index];
	const tuned_partition_t *tuned = &balancer->tuned[index];
	const census_t *census = &balancer->census[index];
	knobs_t knobs = census->in_force;

	fputs("{\"name\":", out);
	output_string(out, settings->name);
	output_text(out, "state", balancer_state(balancer, index));
	fprintf(out, ",\"routed\":%s",
		balancer_is_routed(balancer, index) ? "true" : "false");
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
	output_number(out, "waiting", census->waiting);
	output_number(out, "guests_in", census->guests_in);
	output_number(out, "guests_out", census->guests_out);
	print_receivers(out, balancer->settings, index);
	fputc('}', out);
}

static void print_routes(FILE *out, const balancer_t *balancer)
{
	const char *separator = "";

	fputs(",\n\"routes\":[", out);
	array_each (route, balancer->traffic.routes) {
		fprintf(out, "%s{\"from\":", separator);
		output_string(out, (*route)->from);
		output_text(out, "to", (*route)->to);
		output_number(out, "moves", (*route)->moves);
		output_number(out, "closed_for",
			      MAX((*route)->closed_until - time(NULL), 0));
		fputc('}', out);
		separator = ",";
	}
	fputc(']', out);
}

static void print_counters(FILE *out, const balancer_t *balancer)
{
	const observed_t *observed = &balancer->observed;
	const char *separator = "";

	output_number(out, "moves", balancer->traffic.moves);
	output_number(out, "returns", balancer->counters.returns);
	fputs(",\n\"refusals\":{", out);
	for (int reason = 0; reason < REASON_COUNT; reason++) {
		if (!balancer->counters.refusals[reason])
			continue;
		fprintf(out, "%s\"%s\":%" PRIu64, separator,
			reason_code(reason),
			balancer->counters.refusals[reason]);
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

static void print_running(FILE *out, const balancer_t *balancer)
{
	output_text(out, "mode", balancer_mode(balancer));
	output_text(out, "option_errors", balancer->option_errors);
	output_text(out, "model", balancer_model(balancer->tuner_status));
	output_number(out, "cluster_phi", balancer->cluster_phi);
	print_counters(out, balancer);
	print_routes(out, balancer);
	fputs(",\n\"partitions\":[", out);
	for (int i = 0; i < balancer->layout.partition_count; i++) {
		fputs(i ? ",\n" : "\n", out);
		status_print_partition(out, balancer, i);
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
	if (snapshot->balancer->settings)
		print_running(out, snapshot->balancer);
	fputs("}\n", out);
}

void status_write(const balancer_t *balancer, output_t *output,
		  const char *stopped)
{
	char *path = xstrdup_printf("%s/" STATUS_FILE, balancer->state_folder);

	output_replace(output, path, print_snapshot,
		       &(snapshot_t){ balancer, stopped });
	xfree(path);
}
