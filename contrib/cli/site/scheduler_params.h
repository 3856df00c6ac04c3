/* What Slurm makes of its own SchedulerParameters. */
#ifndef SPILLWAY_SITE_SCHEDULER_PARAMS_H
#define SPILLWAY_SITE_SCHEDULER_PARAMS_H

#include "contrib/cli/site/site.h"

/*
 * All but merges_ends, which depends on the select plugin. As in Slurm, a value
 * that is out of range gives the default.
 */
backfill_options_t scheduler_params_backfill(const char *params);

/* How long a requeued job waits. auth_info is the value of AuthInfo. */
double scheduler_params_requeue_pause(const char *params,
				      const char *auth_info);

#endif
