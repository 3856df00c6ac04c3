/*
 * What the checks of one move share. They run on the job's own record, and need
 * the write locks and an attached layout.
 */
#ifndef SPILLWAY_ATTEMPT_H
#define SPILLWAY_ATTEMPT_H

#include "plugin/move/allocation_quote.h"
#include "plugin/move/verdict.h"
#include "plugin/plan/plan.h"
#include "plugin/scan/job_request.h"

typedef struct {
	/* Set by the caller */
	const cluster_t *cluster;
	const layout_t *layout;
	job_record_t *job;
	const partition_t *home, *owner;
	int from, to;		     /* their indexes */
	const partition_t *receiver; /* the owner, or its guest partition */
	way_t way;
	int allow;
	double horizon; /* see recall_horizon() */
	bool is_recallable;
	plan_t *plan;
	quotes_t *quotes;

	/* Filled in along the way */
	request_t at_home, as_guest; /* estimates, for picking nodes */
	quote_t quote;		     /* what home would give it */
	slurmdb_assoc_rec_t *home_association;
	time_t end;	       /* when the guest has surely left its nodes */
	bitstr_t *preemptible; /* nodes that it could lose, or NULL */
	resources_t held;      /* by the guest, if it may start */
	list_t *victims;       /* the jobs that it would preempt there */
	partition_view_t view; /* the owner's, as this guest finds it */
	verdict_t verdict;
} attempt_t;

/* Sets the verdict and returns false. The detail may be NULL. */
bool attempt_refuse(attempt_t *attempt, reason_t reason, const char *detail,
		    ...) __attribute__((format(printf, 3, 4)));

/* The same, naming a limit as squeue would. */
bool attempt_refuse_limit(attempt_t *attempt, reason_t reason,
			  uint32_t state_reason);

#endif
