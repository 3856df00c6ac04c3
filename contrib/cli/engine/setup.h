/* What a replay is given: the jobs, the cluster, and who watches it run. */
#ifndef SPILLWAY_REPLAY_SETUP_H
#define SPILLWAY_REPLAY_SETUP_H

#include "contrib/cli/engine/guess.h"
#include "contrib/cli/engine/policy.h"
#include "contrib/cli/site/site.h"
#include "contrib/cli/trace/trace.h"
#include "model/settings.h"

typedef struct protocol protocol_t;

typedef struct {
	const trace_t *trace;
	/* The trace's partitions in its order, and then any others. */
	const site_t *site;
	const settings_t *settings;
	const double *speeds;  /* per partition, or NULL for 1 */
	unsigned reservations; /* per partition; 0 leaves it to the site */
	guess_t guess;
	unsigned long seed;	    /* of sim_random() */
	const protocol_t *protocol; /* for policy_protocol */

	/* Optional: called every sample_period from the first submission on. */
	void (*sample)(void *context, const sim_t *sim, double time);
	double sample_period;
	void *sample_context;

	/* Optional: called now and then with the share of jobs submitted. */
	void (*progress)(const policy_t *policy, double share);
} replay_setup_t;

static inline double replay_speed(const replay_setup_t *setup, int partition)
{
	return setup->speeds ? setup->speeds[partition] : 1;
}

#endif
