/* Where and when each job of a trace started, under one policy. */
#ifndef SPILLWAY_REPLAY_RESULT_H
#define SPILLWAY_REPLAY_RESULT_H

#include "contrib/cli/replay/policy.h"
#include "contrib/cli/trace/trace.h"

typedef struct {
	const policy_t *policy;
	/* Per job of the trace. A job wider than its home never starts: NAN. */
	double *start;
	uint16_t *partition;
	float *predicted; /* on arrival; NULL if the policy predicts nothing */
	size_t too_wide;
	size_t transfers; /* a job that moves twice counts twice */
} replay_result_t;

/* Every job is at home, and none has started. */
replay_result_t *replay_result_new(const trace_t *trace,
				   const policy_t *policy);
void replay_result_free(replay_result_t *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(replay_result_t, replay_result_free)

#endif
