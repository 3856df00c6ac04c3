/* The SchedulerParameters of a cluster that is replayed or tuned. */
#ifndef SPILLWAY_REPLAY_PARAMS_H
#define SPILLWAY_REPLAY_PARAMS_H

#include <glib.h>

#include "model/settings.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(settings_t, settings_free)

/* Whether they have a group or a route. Here and below, params may be NULL. */
bool params_have_routes(const char *params);

/*
 * A site's own, with the given ones in place of those of the same name. Any
 * spillway_mode is left out, since the question is what moving would gain.
 */
char *params_merge(const char *own, const char *given);

/* Returns a copy. If it has no routes, one group of all is put in front. */
char *params_with_group(const char *params, const GPtrArray *names);

/* Prints any warnings. Returns NULL after it has reported wrong usage. */
settings_t *params_parse(const char *params, const GPtrArray *names);

/* The same with no slurm.conf, so that any guest partition may be missing. */
settings_t *params_parse_for_pools(const char *params, const GPtrArray *names);

/*
 * The same options for slurm.conf, with only those of the routes that are of
 * use. routes is route_result_t, or NULL. Returns NULL if none is left.
 */
char *params_to_offer(const char *params, const settings_t *settings,
		      const GArray *routes, bool is_checked);

#endif
