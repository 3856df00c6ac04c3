/*
 * A policy decides where jobs wait and when they move; each partition's own
 * scheduler does the rest. It acts through sim.h. Only arrive is required.
 */
#ifndef SPILLWAY_REPLAY_POLICY_H
#define SPILLWAY_REPLAY_POLICY_H

#include "contrib/cli/site/overlay.h"
#include "model/settings.h"

typedef struct sim sim_t;

typedef struct {
	const char *name;
	const char *summary;
	bool predicts; /* whether it calls sim_predicted() */
	bool shares;   /* whether jobs wait in all partitions on their routes */
	bool keeps_age; /* of a guest that is requeued */

	/* Comes before all else. */
	void (*add_partitions)(overlay_t *overlay, const settings_t *settings);

	/* May set sim->state, which end frees; without end, g_free() does. */
	void (*begin)(sim_t *sim);
	void (*end)(sim_t *sim);

	/* Enqueues the job, or holds it and does so from a later hook. */
	void (*arrive)(sim_t *sim, uint32_t job);
	/* Here and below, a lender stands for a partition that was added. */
	void (*started)(sim_t *sim, uint32_t job, int partition);
	/* Its CPUs are free, and no waiting job has taken them yet. */
	void (*completed)(sim_t *sim, uint32_t job, int partition);
	/* After all that happens at one time, and the starts that follow. */
	void (*settled)(sim_t *sim);
} policy_t;

#endif
