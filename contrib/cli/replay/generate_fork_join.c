/*
 * Fork-join batches on a partition with a CPU for each task. What must happen
 * serially is a job as wide as the partition, so the order in which things
 * happen is the scheduler's doing, and the batch times check it.
 */
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "contrib/cli/replay/generate.h"
#include "contrib/cli/replay/policy_baselines.h"
#include "contrib/cli/engine/replay.h"

enum {
	LOAD_TIME = 10,
	FIXED_RUN_TIME = 100,
	MEAN_EXTRA_RUN_TIME = 500
};

typedef enum {
	WAY_SERIAL,
	WAY_SERIAL_LOAD,
	WAY_PARALLEL,
	WAY_COUNT
} way_t;

/* Returns the job's run time. */
static double add_job(trace_t *trace, trace_job_t job, uint32_t cpus, float run)
{
	job.id = trace->jobs->len + 1;
	job.cpus = cpus;
	job.run = job.limit = run;
	g_array_append_val(trace->jobs, job);
	return run;
}

/* A batch's number is its jobs' array. No batch overlaps the next. */
static trace_t *make_batches(const workload_t *workload, way_t way)
{
	gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
	uint32_t tasks = workload->tasks;
	trace_t *trace = trace_new();
	trace_job_t job = { .recorded_wait = -1 };

	gsl_rng_set(random, workload->seed);
	g_ptr_array_add(trace->partitions, g_strdup("workers"));
	for (; job.array < workload->batches; job.array++) {
		double serial_time = 1;

		for (uint32_t i = 0; way == WAY_SERIAL_LOAD && i < tasks; i++)
			serial_time += add_job(trace, job, tasks, LOAD_TIME);
		for (uint32_t i = 0; i < tasks; i++)
			serial_time += add_job(
				trace, job, way == WAY_SERIAL ? tasks : 1,
				(way == WAY_SERIAL_LOAD ? 0 : LOAD_TIME) +
					FIXED_RUN_TIME +
					gsl_ran_exponential(
						random, MEAN_EXTRA_RUN_TIME));
		job.submit += serial_time;
	}
	gsl_rng_free(random);
	return trace;
}

/* So that a job which takes all CPUs costs no more than any other. */
static site_t *one_node(double cpus)
{
	site_t *site = site_new();
	int node = site_add_nodes(site, (node_kind_t){ .size.cpus = cpus }, 1);

	site_join(site, site_add_partition(site, "workers"), node);
	return site;
}

/* From each batch's submission to the end of its last task. */
static double *simulate(const workload_t *workload, way_t way)
{
	g_autoptr(trace_t) trace = make_batches(workload, way);
	partition_settings_t alone = { .name = trace->partitions->pdata[0] };
	settings_t settings = { .partition_count = 1, .partitions = &alone };
	g_autoptr(site_t) site = one_node(workload->tasks);
	replay_setup_t setup = { .trace = trace,
				 .site = site,
				 .settings = &settings };
	g_autoptr(replay_result_t) result = replay_run(&setup, &policy_none);
	double *times = g_new0(double, (size_t) workload->batches);

	for (size_t i = 0; i < trace->jobs->len; i++) {
		const trace_job_t *job =
			&g_array_index(trace->jobs, trace_job_t, i);

		times[job->array] =
			MAX(times[job->array],
			    result->start[i] + job->run - job->submit);
	}
	return times;
}

table_t *generate_fork_join(const workload_t *workload)
{
	static const char *const ways[WAY_COUNT] = {
		[WAY_SERIAL] = "serial",
		[WAY_SERIAL_LOAD] = "serial-load",
		[WAY_PARALLEL] = "parallel",
	};
	static const table_column_t columns[] = {
		{ "mode", "Mode", COLUMN_TEXT },
		{ "tasks", "Tasks", COLUMN_COUNT },
		{ "batches", "Batches", COLUMN_COUNT },
		{ "batch_time_mean", "Mean batch time", COLUMN_NUMBER },
		{ "batch_time_error", "Standard error", COLUMN_NUMBER },
		{ "speedup", "Speed-up", COLUMN_NUMBER },
	};
	table_t *table = table_new(columns, G_N_ELEMENTS(columns));
	size_t count = workload->batches;
	double means[WAY_COUNT], errors[WAY_COUNT];

	for (way_t way = 0; way < WAY_COUNT; way++) {
		double *times = simulate(workload, way);

		means[way] = gsl_stats_mean(times, 1, count);
		errors[way] = gsl_stats_sd(times, 1, count) / sqrt(count);
		g_free(times);
	}
	for (way_t way = 0; way < WAY_COUNT; way++) {
		table_add_text(table, ways[way]);
		table_add_number(table, workload->tasks);
		table_add_number(table, count);
		table_add_number(table, means[way]);
		table_add_number(table, errors[way]);
		table_add_number(table, means[WAY_SERIAL] / means[way]);
	}
	return table;
}
