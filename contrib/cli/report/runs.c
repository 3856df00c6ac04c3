#include "contrib/cli/report/runs.h"

static double start_of(const trace_job_t *job)
{
	return job->submit + MAX(job->recorded_wait, 0);
}

static const trace_job_t *job_at(const trace_t *trace, guint index)
{
	return index < trace->jobs->len
		       ? &g_array_index(trace->jobs, trace_job_t, index)
		       : &g_array_index(trace->open_jobs, trace_job_t,
					index - trace->jobs->len);
}

static guint count_jobs(const trace_t *trace)
{
	return trace->jobs->len + trace->open_jobs->len;
}

/* A job that is to begin later is eligible in the future. */
double runs_horizon(const trace_t *trace)
{
	double horizon = 0;

	for (guint i = 0; i < count_jobs(trace); i++) {
		const trace_job_t *job = job_at(trace, i);

		if (job->state != RUN_PENDING && job->state != RUN_WITHDRAWN)
			horizon = MAX(horizon, start_of(job) + job->run);
	}
	return horizon;
}

static run_t run_of(const trace_t *trace, const trace_job_t *job,
		    double horizon)
{
	const trace_needs_t *needs = trace_needs(trace, job);
	run_t run = {
		.job = job,
		.submit = job->submit,
		.start = job->state == RUN_PENDING ? MAX(horizon, job->submit)
						   : start_of(job),
		.amount = { job->cpus, needs->memory, needs->gpus },
		.home = job->home,
		.owner = job->ran_in,
		.has_run = job->state != RUN_PENDING &&
			   job->state != RUN_WITHDRAWN,
	};

	run.end = run.start + job->run;
	if (job->state == RUN_GOES_ON)
		run.end = MAX(run.end, horizon);
	return run;
}

static void find_parties(run_t *run, hardware_t *hardware,
			 const logged_move_t *move)
{
	const trace_job_t *job = run->job;
	int home = job->home == job->ran_in ? -1 : job->home;

	run->lost_marker = home < 0 && job->state != RUN_GOES_ON;
	if (home < 0 && move)
		home = hardware_partition(hardware, move->home);
	run->owner = move && move->owner
			     ? hardware_partition(hardware, move->owner)
			     : hardware_owner(hardware, job, home);
	if (home < 0)
		home = hardware_only_donor(hardware, run->owner);
	run->home =
		home < 0 ? hardware_partition(hardware, UNKNOWN_HOME) : home;
}

static void find_recall(run_t *run, moves_t *moves)
{
	const logged_move_t *back;

	run->is_recalled = run->job->state == RUN_PREEMPTED;
	if (run->job->state != RUN_REQUEUED)
		return;
	back = moves_take_end(moves, run->job, run->end);
	run->is_recalled = back && back->is_recall;
	run->may_be_recalled = !back;
}

static void find_guest(run_t *run, hardware_t *hardware, moves_t *moves,
		       bool is_among_guests)
{
	const trace_job_t *job = run->job;
	const logged_move_t *move = moves_take_start(
		moves, job, site_partition(hardware->site, job->ran_in)->name,
		run->start);

	run->is_guest = move || is_among_guests || job->home != job->ran_in;
	if (!run->is_guest)
		return;
	find_parties(run, hardware, move);
	find_recall(run, moves);
}

runs_t *runs_new(const trace_t *trace, hardware_t *hardware, moves_t *moves,
		 period_t period, double horizon)
{
	bool has_only_guests[TRACE_MAX_PARTITIONS] = { false };
	runs_t *runs = g_new(runs_t, 1);

	*runs = (runs_t){ trace, hardware, g_new(run_t, count_jobs(trace)), 0,
			  true };
	for (int i = 0; i < (int) trace->partitions->len; i++)
		has_only_guests[i] =
			site_partition(hardware->site, i)->is_drained &&
			hardware_is_guest_partition(hardware, i);
	for (guint i = 0; i < count_jobs(trace); i++) {
		run_t run = run_of(trace, job_at(trace, i), horizon);

		if (run.end < period.since || run.submit >= period.until)
			continue;
		if (run.has_run)
			find_guest(&run, hardware, moves,
				   has_only_guests[run.job->ran_in]);
		runs->has_starts &= !run.has_run || run.job->recorded_wait >= 0;
		runs->all[runs->count++] = run;
	}
	return runs;
}

void runs_free(runs_t *runs)
{
	g_free(runs->all);
	g_free(runs);
}

int run_compare_submits(const void *a, const void *b)
{
	const run_t *first = a, *second = b;

	return (first->submit > second->submit) -
	       (first->submit < second->submit);
}
