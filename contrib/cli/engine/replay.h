/* Runs a trace through a simulated cluster under one policy. */
#ifndef SPILLWAY_REPLAY_H
#define SPILLWAY_REPLAY_H

#include "contrib/cli/engine/result.h"
#include "contrib/cli/engine/setup.h"

replay_result_t *replay_run(const replay_setup_t *setup,
			    const policy_t *policy);
#endif
