/* Where and when each job of a trace started, under one policy. */
#ifndef SPILLWAY_REPLAY_RESULT_H
#define SPILLWAY_REPLAY_RESULT_H

#include "contrib/cli/engine/policy.h"
#include "contrib/cli/trace/trace.h"
#include "model/reason.h"

/* What became of the jobs that waited where a route begins. */
typedef struct {
	int from, to;
	size_t waited;	 /* jobs */
	size_t admitted; /* of those, the ones with no lasting obstacle */
	size_t moved;
	reason_t lasting; /* the obstacle of most of the others */
	reason_t passing; /* the last that one of the admitted ones met */
} route_result_t;

typedef struct {
	const policy_t *policy;
	/* Per job of the trace. One that its home cannot hold never starts:
	 * NAN. */
	double *start;	     /* its last, if it was requeued */
	uint16_t *partition; /* the lender, if it ran in one that a policy added
			      */
	float *predicted; /* on arrival; NULL if the policy predicts nothing */
	/*
	 * Its time on nodes, less its run time: more after a requeue, and less
	 * if it was killed. NULL if the site preempts nothing.
	 */
	float *extra_run;
	double last_end;
	size_t too_wide, no_partition;
	size_t transfers; /* a job that moves twice counts twice */
	size_t preemptions;
	size_t recalls;	  /* of those, the ones of guests */
	double lost_work; /* the CPU seconds of runs that were cut short */
	size_t queued_twice, most_queued_twice; /* in all, and at one time */
	GArray *routes; /* route_result_t; NULL unless the policy keeps them */
} replay_result_t;

/* Every job is at home, and none has started. */
replay_result_t *replay_result_new(const trace_t *trace,
				   const policy_t *policy);
void replay_result_free(replay_result_t *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(replay_result_t, replay_result_free)

static inline double result_extra_run(const replay_result_t *result, size_t job)
{
	return result->extra_run ? result->extra_run[job] : 0;
}

/* All the time that it was pending, or NAN. */
static inline double result_wait(const replay_result_t *result,
				 const trace_t *trace, size_t job)
{
	double wait = result->start[job] -
		      MAX(result_extra_run(result, job), 0) -
		      g_array_index(trace->jobs, trace_job_t, job).submit;

	return wait < 0 ? 0 : wait;
}

#endif
