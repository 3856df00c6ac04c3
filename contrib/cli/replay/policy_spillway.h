/*
 * The spillway policy: hosts the observer, tuner and rule of model/ in the
 * simulated cluster, as the plugin does in slurmctld.
 */
#ifndef SPILLWAY_REPLAY_POLICY_SPILLWAY_H
#define SPILLWAY_REPLAY_POLICY_SPILLWAY_H

#include "contrib/cli/engine/policy.h"

extern const policy_t policy_spillway;

#endif
