/*
 * What a partition, a QOS and an association together allow one owner's jobs:
 * whether they may enter, how large they may be, and which limits they count
 * against. Answers are remembered, so asking again is a lookup.
 */
#ifndef SPILLWAY_SITE_MEMBERSHIP_H
#define SPILLWAY_SITE_MEMBERSHIP_H

#include "contrib/cli/site/site.h"
#include "contrib/cli/site/tres.h"
#include "contrib/cli/trace/trace.h"
#include "model/preemption.h"
#include "model/reason.h"

typedef struct {
	/* REASON_ACCESS, REASON_ASSOCIATION or REASON_NONE; the last at home */
	reason_t refusal;
	bool ignores_max_time; /* the QOS has the flag PartitionTimeLimit */
	/*
	 * A move here would evade a GrpTRESMins or GrpWall of the job's home.
	 * At home, it has one that some move could evade.
	 */
	bool has_budget;
	tres_t most; /* for one job */
	double max_wall;
	const shared_limit_t *limits;
	int limit_count;

	/* For priority.h */
	int association;
	double fixed_priority; /* of its partition, QOS and association */
	double usage_factor;

	int qos;	    /* an index for memberships_preempt() */
	fate_t fate;	    /* of such a job, if something preempts it */
	bool is_threatened; /* something could */
	double victim_rank; /* its tier or QOS's priority; the lowest go first
			     */
	/* What a move here from home risks, without and with spillway_allow */
	risk_t risk, allowed_risk;
} membership_t;

typedef struct memberships memberships_t;

/* Both must outlive it. */
memberships_t *memberships_new(const site_t *site, const trace_t *trace);
void memberships_free(memberships_t *memberships);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(memberships_t, memberships_free)

/* Goes by the job's owner and home. It stays valid until they are freed. */
const membership_t *membership_of(memberships_t *memberships,
				  const trace_job_t *job, int partition);

/* The association_t that memberships refer to, each after its parent. */
const GPtrArray *memberships_associations(const memberships_t *memberships);

/* Whether a job in the first partition may preempt one in the second. */
bool memberships_preempt(const memberships_t *memberships,
			 const membership_t *job, int partition,
			 const membership_t *victim, int victim_partition);

/* Whether a job in this partition could ever preempt one that runs beside it.
 */
bool memberships_may_preempt(const memberships_t *memberships,
			     const membership_t *job, int partition);

#endif
