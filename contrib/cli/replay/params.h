/* The SchedulerParameters of a cluster that is described on the command line.
 */
#ifndef SPILLWAY_REPLAY_PARAMS_H
#define SPILLWAY_REPLAY_PARAMS_H

#include "contrib/cli/replay/sizes.h"
#include "model/settings.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(settings_t, settings_free)

/*
 * Returns a copy of params, which may be NULL. If it has no group and no route,
 * one group of all the partitions is put in front.
 */
char *params_with_group(const char *params, const sizes_t *sizes);

/* Prints any warnings. Returns NULL after it has reported wrong usage. */
settings_t *params_parse(const char *params, const sizes_t *sizes);

#endif
