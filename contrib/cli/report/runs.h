/* Every run and every wait of a history, and which of the runs were guests. */
#ifndef SPILLWAY_REPORT_RUNS_H
#define SPILLWAY_REPORT_RUNS_H

#include "contrib/cli/report/hardware.h"
#include "contrib/cli/report/moves.h"

#define UNKNOWN_HOME "(unknown)"

typedef struct {
	double since, until;
} period_t;

typedef struct {
	const trace_job_t *job;
	/* It waited from submit to start. If it never ran, it also ended then.
	 */
	double submit, start, end;
	resources_t amount;
	int home, owner; /* a job that is no guest is on its home's hardware */
	bool has_run, is_guest;
	bool lost_marker; /* it has ended, and its AdminComment has none */
	bool is_recalled;
	bool may_be_recalled; /* it was requeued, and nothing says why */
} run_t;

typedef struct {
	const trace_t *trace;
	hardware_t *hardware;
	run_t *all;
	uint32_t count;
	bool has_starts; /* otherwise each run begins at its submission */
} runs_t;

/* The last moment of which the history tells, or 0. */
double runs_horizon(const trace_t *trace);

/*
 * Has the runs that overlap the period. What is still running or waiting ends
 * at horizon. The hardware gains the partitions that only moves names.
 */
runs_t *runs_new(const trace_t *trace, hardware_t *hardware, moves_t *moves,
		 period_t period, double horizon);
void runs_free(runs_t *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(runs_t, runs_free)

/* Of two run_t, as for qsort(). */
int run_compare_submits(const void *a, const void *b);

static inline bool period_has(period_t period, double time)
{
	return time >= period.since && time < period.until;
}

/* A run that ends as the period does is part of it, and not of the next. */
static inline bool period_has_end(period_t period, double time)
{
	return time > period.since && time <= period.until;
}

static inline double period_overlap(period_t period, double from, double to)
{
	return MAX(MIN(to, period.until) - MAX(from, period.since), 0);
}

static inline bool run_is_within(const run_t *run, period_t period)
{
	return period_has(period, run->start) ||
	       period_overlap(period, run->start, run->end) > 0;
}

#endif
