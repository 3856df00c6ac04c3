#include "plugin/report/metrics.h"

static void print_family(FILE *out, const char *name, const char *type,
			 const char *help)
{
	fprintf(out, "# HELP spillway_%s %s\n# TYPE spillway_%s %s\n", name,
		help, name, type);
}

static void print_label(FILE *out, const char *name, const char *text)
{
	fprintf(out, "%s=\"", name);
	for (; *text; text++) {
		if (strchr("\"\\\n", *text))
			fputc('\\', out);
		fputc(*text == '\n' ? 'n' : *text, out);
	}
	fputc('"', out);
}

static void print_value(FILE *out, double value)
{
	if (isinf(value))
		fputs(" +Inf\n", out);
	else
		fprintf(out, " %.15g\n", value);
}

static void print_single(FILE *out, const char *name, const char *type,
			 const char *help, double value)
{
	print_family(out, name, type, help);
	fprintf(out, "spillway_%s", name);
	print_value(out, value);
}

/* X(name, help, value), for the partition of index i */
/* clang-format off */
#define PARTITION_METRICS(X) \
	X("partition_up", "Whether the partition is up.", view->up) \
	X("level_ratio", "Allocated and waiting demand over capacity, in the fullest resource.", rule_level(view)) \
	X("phi_ratio", "Load of the jobs submitted to the partition.", modules->tuning.partitions[i].phi) \
	X("t1_ratio", "Level up to which the partition takes guests.", modules->tuning.in_force[i].t1) \
	X("t2_ratio", "Level above which the partition offers jobs.", modules->tuning.in_force[i].t2) \
	X("neighbours", "Receivers that the partition asks first.", view->knobs.neighbours) \
	X("waiting_jobs", "Runnable jobs that wait.", cluster->census[i].waiting) \
	X("guests_in", "Guests that run in the partition.", cluster->census[i].guests_in) \
	X("guests_out", "Jobs of the partition that run elsewhere.", cluster->census[i].guests_out) \
	X("queued_in", "Jobs of other partitions that queue here too.", view->incoming_count) \
	X("lent_cpus", "CPUs that guests hold.", view->lent.cpus) \
	X("lent_gpus", "GPUs that guests hold.", view->lent.gpus) \
	X("jobs_behind_guests", "Jobs of the partition that would fit but for guests.", modules->delays.partitions[i].jobs) \
	X("owner_delay_seconds_total", "How long such jobs have waited.", modules->delays.partitions[i].seconds)
/* clang-format on */

static void print_partitions(FILE *out, const modules_t *modules)
{
	const cluster_t *cluster = &modules->cluster;
#define DESCRIPTION(name, help, value) { name, help },
	static const char *const metrics[][2] = { PARTITION_METRICS(
		DESCRIPTION) };
	int count = cluster->layout.partition_count;
	double(*values)[ARRAY_SIZE(metrics)] =
		xcalloc(count + 1, sizeof(*values));

	for (int i = 0; i < count; i++) {
		const partition_view_t *view = &cluster->views[i];
		double *next = values[i];

#define VALUE(name, help, value) *next++ = value;
		PARTITION_METRICS(VALUE)
	}
	for (size_t g = 0; g < ARRAY_SIZE(metrics); g++) {
		print_family(out, metrics[g][0],
			     strstr(metrics[g][0], "_total") ? "counter"
							     : "gauge",
			     metrics[g][1]);
		for (int i = 0; i < count; i++) {
			fprintf(out, "spillway_%s{", metrics[g][0]);
			print_label(out, "partition",
				    cluster->layout.partitions[i].name);
			fputc('}', out);
			print_value(out, values[i][g]);
		}
	}
	xfree(values);
}

static void print_route(FILE *out, const char *name, const route_t *route,
			double value)
{
	fprintf(out, "spillway_%s{", name);
	print_label(out, "from", route->from);
	fputc(',', out);
	print_label(out, "to", route->to);
	fputc('}', out);
	print_value(out, value);
}

static void print_decisions(FILE *out, const modules_t *modules)
{
	const observed_t *observed = &modules->observe.totals;

	print_family(out, "moves_total", "counter", "Jobs started as guests.");
	array_each (route, modules->routes.routes)
		print_route(out, "moves_total", *route, (*route)->moves);
	print_family(out, "recalls_total", "counter",
		     "Guests that were preempted and sent home.");
	array_each (route, modules->routes.routes)
		print_route(out, "recalls_total", *route, (*route)->recalls);
	print_family(
		out, "route_closed", "gauge",
		"Whether the route is closed because its guests kept failing.");
	array_each (route, modules->routes.routes)
		print_route(out, "route_closed", *route,
			    (*route)->closed_until > time(NULL));
	print_family(out, "refusals_total", "counter",
		     "Refused moves, once per job and reason.");
	for (int reason = 0; reason < REASON_COUNT; reason++)
		if (reason != REASON_NONE)
			fprintf(out,
				"spillway_refusals_total{reason=\"%s\"} "
				"%" PRIu64 "\n",
				reason_code(reason),
				modules->log.refusals[reason]);
	print_single(out, "returns_total", "counter",
		     "Requeued guests sent home.", modules->routes.returns);
	print_single(out, "would_move_total", "counter",
		     "Jobs that observe mode would have moved.",
		     observed->would_move);
	print_single(out, "would_move_started_total", "counter",
		     "Those of them that have started since.",
		     observed->started);
	print_single(out, "would_move_waited_seconds_total", "counter",
		     "How much longer the started ones waited.",
		     observed->waited);
}

static void print_holds(FILE *out, const char *lock, const hold_times_t *holds)
{
	uint64_t count = 0;

	for (int i = 0; i < HOLD_BUCKETS; i++) {
		char bound[16] = "+Inf";

		if (isfinite(hold_bounds[i]))
			snprintf(bound, sizeof(bound), "%g", hold_bounds[i]);
		count += holds->buckets[i];
		fprintf(out,
			"spillway_lock_hold_seconds_bucket{lock=\"%s\",le=\"%"
			"s\"} %" PRIu64 "\n",
			lock, bound, count);
	}
	fprintf(out, "spillway_lock_hold_seconds_sum{lock=\"%s\"} %.9g\n", lock,
		holds->seconds);
	fprintf(out,
		"spillway_lock_hold_seconds_count{lock=\"%s\"} %" PRIu64 "\n",
		lock, count);
}

static void print_costs(FILE *out, const modules_t *modules)
{
	print_family(out, "lock_hold_seconds", "histogram",
		     "How long the plugin held slurmctld's locks.");
	print_holds(out, "read", &modules->locks.reading);
	print_holds(out, "write", &modules->locks.writing);
	print_single(out, "start_seconds_total", "counter",
		     "CPU time spent starting guests, under the write locks.",
		     modules->tries.start_seconds);
	print_single(out, "solves_total", "counter", "Runs of the tuner.",
		     modules->tuning.solves);
	print_single(out, "solve_seconds_total", "counter",
		     "Time spent in the tuner.", modules->tuning.solve_seconds);
	print_single(out, "cpu_seconds_total", "counter",
		     "CPU time of the plugin's thread.", cpu_seconds());
}

static void print_metrics(FILE *out, const void *context)
{
	const modules_t *modules = context;

	print_family(out, "info", "gauge",
		     "The plugin's mode, which is error while an option is "
		     "bad, and its build.");
	fprintf(out,
		"spillway_info{mode=\"%s\",version=\"" SPILLWAY_VERSION
		"\",slurm=\"" SLURM_RELEASE "\"} 1\n",
		config_mode(&modules->cluster.config));
	print_single(out, "written_timestamp_seconds", "gauge",
		     "When the plugin wrote this file.", time(NULL));
	print_single(out, "cluster_phi_ratio", "gauge",
		     "Load of all partitions that have routes.",
		     modules->tuning.cluster_phi);
	print_partitions(out, modules);
	print_decisions(out, modules);
	print_costs(out, modules);
}

void metrics_write(const modules_t *modules, output_t *output)
{
	if (modules->cluster.config.settings->metrics_file)
		output_replace(output,
			       modules->cluster.config.settings->metrics_file,
			       print_metrics, modules);
}
