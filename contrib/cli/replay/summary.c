#include "contrib/cli/replay/summary.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define SHORTEST_RUN 10.0 /* so that tiny jobs do not rule the slowdown */

typedef struct {
	GArray *waits; /* those above zero */
	size_t jobs, moved;
	double wait, longest, cpus, cpu_wait, slowdown;
	double used, lent; /* CPU seconds */
} tally_t;

static void count_wait(tally_t *tally, const trace_job_t *job, double wait,
		       double run, bool moved)
{
	if (wait > 0)
		g_array_append_val(tally->waits, wait);
	tally->jobs++;
	tally->moved += moved;
	tally->wait += wait;
	tally->longest = MAX(tally->longest, wait);
	tally->cpus += job->cpus;
	tally->cpu_wait += wait * job->cpus;
	tally->slowdown += MAX((wait + run) / MAX(run, SHORTEST_RUN), 1);
}

static void count_use(tally_t *tally, double cpu_seconds, bool moved)
{
	tally->used += cpu_seconds;
	tally->lent += moved ? cpu_seconds : 0;
}

/* The shortest wait that 95% of the jobs do not exceed. */
static double wait_p95(const tally_t *tally)
{
	size_t longer = tally->jobs / 20, count = tally->waits->len;

	if (longer >= count)
		return tally->jobs ? 0 : NAN;
	return gsl_stats_select((double *) tally->waits->data, 1, count,
				count - 1 - longer);
}

static figures_t figures_of(const tally_t *tally, double cpu_seconds)
{
	double jobs = tally->jobs;

	return (figures_t){ .jobs = tally->jobs,
			    .wait_mean = tally->wait / jobs,
			    .wait_p95 = wait_p95(tally),
			    .wait_max = jobs > 0 ? tally->longest : NAN,
			    .wait_cpu_weighted = tally->cpu_wait / tally->cpus,
			    .slowdown_mean = tally->slowdown / jobs,
			    .moved_share = tally->moved / jobs,
			    .utilisation = tally->used / cpu_seconds,
			    .lent_share = tally->lent / cpu_seconds };
}

/* Returns the time from the first submission to the last end. */
static double count_jobs(const replay_setup_t *setup,
			 const replay_result_t *result, tally_t *partitions,
			 tally_t *all)
{
	const trace_job_t *jobs =
		(const trace_job_t *) setup->trace->jobs->data;
	double span = 0;

	for (size_t i = 0; i < setup->trace->jobs->len; i++) {
		const trace_job_t *job = &jobs[i];
		int host = result->partition[i];
		double wait = result->start[i] - job->submit;
		double run = job->run / replay_speed(setup, host);
		bool moved = host != job->home;

		if (isnan(wait))
			continue;
		count_wait(all, job, wait, run, moved);
		count_wait(&partitions[job->home], job, wait, run, moved);
		count_use(all, run * job->cpus, moved);
		count_use(&partitions[host], run * job->cpus, moved);
		span = MAX(span, result->start[i] + run - jobs[0].submit);
	}
	return span;
}

static void judge_predictions(summary_t *summary, const trace_t *trace,
			      const replay_result_t *result)
{
	double log_error = 0, error = 0, jobs = 0;

	for (size_t i = 0; result->predicted && i < trace->jobs->len; i++) {
		float run = g_array_index(trace->jobs, trace_job_t, i).run;

		if (isnan(result->start[i]))
			continue;
		log_error += fabsf(logf(result->predicted[i] / MAX(run, 1)));
		error += fabsf(result->predicted[i] - run);
		jobs++;
	}
	summary->prediction_factor = exp(log_error / jobs);
	summary->prediction_error = error / jobs;
}

summary_t *summary_new(const replay_setup_t *setup,
		       const replay_result_t *result)
{
	size_t count = setup->settings->partition_count;
	summary_t *summary =
		g_malloc(sizeof(summary_t) + count * sizeof(figures_t));
	tally_t *tallies = g_new0(tally_t, count);
	tally_t all = { .waits = g_array_new(false, false, sizeof(double)) };
	double span, cpus = 0;

	for (size_t i = 0; i < count; i++)
		tallies[i].waits = g_array_new(false, false, sizeof(double));
	span = count_jobs(setup, result, tallies, &all);
	for (size_t i = 0; i < count; i++) {
		summary->partitions[i] =
			figures_of(&tallies[i], span * setup->cpus[i]);
		cpus += setup->cpus[i];
		g_array_unref(tallies[i].waits);
	}
	summary->all = figures_of(&all, span * cpus);
	judge_predictions(summary, setup->trace, result);
	g_array_unref(all.waits);
	g_free(tallies);
	return summary;
}
