/* Whether a job can start now, on which nodes, and whom it would preempt. */
#ifndef SPILLWAY_ENGINE_FIT_H
#define SPILLWAY_ENGINE_FIT_H

#include "contrib/cli/engine/ask.h"

typedef struct {
	const site_t *site;
	const zones_t *zones;
	memberships_t *memberships;
	const trace_job_t *jobs;
	const uint16_t *runs_in; /* by job: its partition */
	node_offers_t offers;	 /* scratch; free its items */
} fitter_t;

/* The nodes that are not to be had. Any may be NULL. */
typedef struct {
	const node_set_t *barred;
	const double *needed; /* by node, as in a plan */
	const holes_t *holes; /* likewise, in a zone that is counted */
	double now;
} fit_terms_t;

/* Rules out most jobs that do not fit, without a look at any node. */
static inline bool may_fit(const zone_partition_t *partition, uint32_t cpus)
{
	return cpus <= partition->size.cpus - partition->used.cpus ||
	       partition->zone->yielding_count;
}

/* With placement NULL it only counts, and may be too hopeful. */
bool fit_now(fitter_t *fitter, const ask_t *ask, fit_terms_t terms,
	     placement_t *placement);

/* Whether a job that gets these nodes would have to preempt any. */
bool fit_needs_victims(const fitter_t *fitter, const ask_t *ask,
		       const placement_t *placement);

/* The part of the job to preempt next for a portion, or -1 if there is room. */
int fit_next_victim(const fitter_t *fitter, const ask_t *ask,
		    const portion_t *portion);

#endif
