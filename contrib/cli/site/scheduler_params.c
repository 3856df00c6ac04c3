#include "contrib/cli/site/scheduler_params.h"

#include <stdlib.h>
#include <string.h>

enum {
	DAY_MINUTES = 24 * 60,
	CREDENTIAL_SECONDS = 120 /* Slurm's default for cred_expire */
};

/* Slurm takes the first place where the key occurs, in any case. */
static long value_of(const char *params, const char *key, long least, long most,
		     long usual)
{
	const char *found = strcasestr(params, key);
	long value = found ? strtol(found + strlen(key), NULL, 10) : usual;

	return value >= least && value <= most ? value : usual;
}

/* 0 if it is not given */
static long count_of(const char *params, const char *key)
{
	return value_of(params, key, 1, G_MAXINT, 0);
}

static double interval_of(const char *params)
{
	static const char key[] = "bf_interval=";

	if (value_of(params, key, -1, -1, 0))
		return INFINITY;
	return value_of(params, key, 1, 10800, 30);
}

backfill_options_t scheduler_params_backfill(const char *params)
{
	/* It overrides a user's limit, and most users have only one. */
	long per_association = count_of(params, "bf_max_job_assoc=");
	long array_tasks =
		value_of(params, "bf_max_job_array_resv=", 0, 1000, 20);

	return (backfill_options_t){
		.interval = interval_of(params),
		.window = 60 * value_of(params, "bf_window=", 1,
					30 * DAY_MINUTES, DAY_MINUTES),
		.resolution = value_of(params, "bf_resolution=", 1, 3600, 60),
		.window_step = count_of(params, "bf_window_linear="),
		.depth = value_of(params, "bf_max_job_test=", 1, 1000000, 500),
		.depth_per_user =
			per_association ?: count_of(params, "bf_max_job_user="),
		.depth_per_partition = count_of(params, "bf_max_job_part="),
		.depth_per_user_partition =
			count_of(params, "bf_max_job_user_part="),
		/* Even at 0, Slurm plans an array's first task. */
		.array_tasks = MAX(array_tasks, 1),
		.reservations = value_of(
			params, "bf_job_part_count_reserve=", 0, 100000, 0),
	};
}

double scheduler_params_requeue_pause(const char *params, const char *auth_info)
{
	long expiry = count_of(auth_info, "cred_expire=") ?: CREDENTIAL_SECONDS;

	return (count_of(params, "requeue_delay=") ?: expiry) + 1;
}
