#include "contrib/cli/replay/summary.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "contrib/cli/engine/vector.h"

#define SHORTEST_RUN 10.0 /* so that tiny jobs do not rule the slowdown */

typedef struct {
	VECTOR(double) waits; /* those above zero */
	size_t jobs, moved, recorded_jobs;
	double wait, longest, cpus, cpu_wait, slowdown;
	double recorded_wait, replayed_wait;
	double used, lent, gpus_used; /* in CPU seconds, and GPU seconds */
} tally_t;

typedef struct {
	tally_t all, with_gpus, by_width[WIDTH_CLASSES], by_user[USER_CLASSES];
	tally_t *partitions;
} tallies_t;

/* What became of one job. */
typedef struct {
	const trace_job_t *job;
	double wait, run, on_nodes, gpus;
	bool moved;
} outcome_t;

static void count_wait(tally_t *tally, const outcome_t *outcome)
{
	const trace_job_t *job = outcome->job;
	double wait = outcome->wait, run = outcome->run;

	if (wait > 0)
		*vector_push(tally->waits) = wait;
	tally->jobs++;
	tally->moved += outcome->moved;
	tally->wait += wait;
	tally->longest = MAX(tally->longest, wait);
	tally->cpus += job->cpus;
	tally->cpu_wait += wait * job->cpus;
	tally->slowdown += MAX((wait + run) / MAX(run, SHORTEST_RUN), 1);
	if (job->recorded_wait < 0)
		return;
	tally->recorded_jobs++;
	tally->recorded_wait += job->recorded_wait;
	tally->replayed_wait += wait;
}

static void count_use(tally_t *tally, const outcome_t *outcome)
{
	double cpu_seconds = outcome->on_nodes * outcome->job->cpus;

	tally->used += cpu_seconds;
	tally->lent += outcome->moved ? cpu_seconds : 0;
	tally->gpus_used += outcome->on_nodes * outcome->gpus;
}

/* The shortest wait that 95% of the jobs do not exceed. */
static double wait_p95(const tally_t *tally)
{
	size_t longer = tally->jobs / 20, count = tally->waits.count;

	if (longer >= count)
		return tally->jobs ? 0 : NAN;
	return gsl_stats_select(tally->waits.items, 1, count,
				count - 1 - longer);
}

/* Releases the tally. supply is the size of its nodes times the span. */
static figures_t figures_of(tally_t *tally, resources_t supply)
{
	double jobs = tally->jobs, recorded = tally->recorded_jobs;
	figures_t figures = {
		.jobs = tally->jobs,
		.wait_mean = tally->wait / jobs,
		.wait_p95 = wait_p95(tally),
		.wait_max = jobs > 0 ? tally->longest : NAN,
		.wait_cpu_weighted = tally->cpu_wait / tally->cpus,
		.slowdown_mean = tally->slowdown / jobs,
		.moved_share = tally->moved / jobs,
		.utilisation = tally->used / supply.cpus,
		.gpu_utilisation = tally->gpus_used / supply.gpus,
		.lent_share = tally->lent / supply.cpus,
		.recorded_jobs = tally->recorded_jobs,
		.recorded_wait = tally->recorded_wait / recorded,
		.replayed_wait = tally->replayed_wait / recorded,
	};

	g_free(tally->waits.items);
	return figures;
}

static void count_jobs(const replay_setup_t *setup,
		       const replay_result_t *result, const uint8_t *users,
		       tallies_t *tallies)
{
	const trace_t *trace = setup->trace;
	const trace_job_t *jobs = (const trace_job_t *) trace->jobs->data;

	for (size_t i = 0; i < trace->jobs->len; i++) {
		int host = result->partition[i];
		double run = jobs[i].run / replay_speed(setup, host);
		outcome_t outcome = {
			&jobs[i],
			result_wait(result, trace, i),
			run,
			run + result_extra_run(result, i),
			trace_needs(trace, &jobs[i])->gpus,
			host != jobs[i].home &&
				!trace_job_lists(
					trace, &jobs[i],
					site_partition(setup->site, host)->name)
		};

		if (isnan(outcome.wait))
			continue;
		count_wait(&tallies->all, &outcome);
		count_wait(&tallies->partitions[jobs[i].home], &outcome);
		count_wait(&tallies->by_width[class_of_width(jobs[i].cpus)],
			   &outcome);
		if (users)
			count_wait(&tallies->by_user[users[i]], &outcome);
		if (outcome.gpus > 0)
			count_wait(&tallies->with_gpus, &outcome);
		count_use(&tallies->all, &outcome);
		count_use(&tallies->partitions[host], &outcome);
	}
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
		       const replay_result_t *result, const uint8_t *users)
{
	const resources_t none = { 0 };
	int count = setup->settings->partition_count;
	summary_t *summary =
		g_malloc(sizeof(summary_t) + count * sizeof(figures_t));
	g_autofree tally_t *partitions = g_new0(tally_t, count);
	double span = MAX(result->last_end - g_array_index(setup->trace->jobs,
							   trace_job_t, 0)
						     .submit,
			  0);
	tallies_t tallies = { .partitions = partitions };

	count_jobs(setup, result, users, &tallies);
	for (int i = 0; i < count; i++)
		summary->partitions[i] = figures_of(
			&partitions[i],
			resources_scale(site_partition(setup->site, i)->size,
					span));
	summary->all =
		figures_of(&tallies.all,
			   resources_scale(site_size(setup->site, NULL), span));
	summary->with_gpus = figures_of(&tallies.with_gpus, none);
	for (int i = 0; i < WIDTH_CLASSES; i++)
		summary->by_width[i] = figures_of(&tallies.by_width[i], none);
	for (int i = 0; i < USER_CLASSES; i++)
		summary->by_user[i] = figures_of(&tallies.by_user[i], none);
	summary->preemptions = result->preemptions;
	summary->recalls = result->recalls;
	summary->lost_work = result->lost_work;
	summary->queued_twice_share =
		(double) result->queued_twice / (double) summary->all.jobs;
	summary->most_queued_twice = result->most_queued_twice;
	judge_predictions(summary, setup->trace, result);
	return summary;
}
