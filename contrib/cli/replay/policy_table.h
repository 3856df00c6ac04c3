/* The policies by name. */
#ifndef SPILLWAY_REPLAY_POLICY_TABLE_H
#define SPILLWAY_REPLAY_POLICY_TABLE_H

#include "contrib/cli/engine/policy.h"

/* Those that --policy can name, up to a NULL. */
extern const policy_t *const policy_table[];

/* Returns NULL if there is none of that name. */
const policy_t *policy_find(const char *name);

#endif
