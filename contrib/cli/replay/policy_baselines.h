/* The policies that move no job: it waits at home, or in every partition. */
#ifndef SPILLWAY_REPLAY_POLICY_BASELINES_H
#define SPILLWAY_REPLAY_POLICY_BASELINES_H

#include "contrib/cli/engine/policy.h"

extern const policy_t policy_none, policy_multi, policy_multi_short,
	policy_scavenger;

#endif
