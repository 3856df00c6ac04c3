/*
 * One try at starting one job in one receiver. The checks run on the job's own
 * record, which is put back as it was unless the job starts. Everything here
 * needs the write locks and an attached layout.
 */
#ifndef SPILLWAY_ATTEMPT_H
#define SPILLWAY_ATTEMPT_H

#include "plugin/allocation.h"
#include "plugin/plan.h"
#include "plugin/request.h"

typedef struct {
	reason_t reason;
	bool hangs_on_room; /* other free nodes might give another answer */
	char detail[75];    /* key=value pairs, each after a space */
} verdict_t;

typedef struct {
	/* Set by the caller */
	const balancer_t *balancer;
	const layout_t *layout;
	job_record_t *job;
	const partition_t *home, *receiver;
	int from, to; /* their indexes */
	int allow;
	plan_t *plan;

	/* Filled in along the way */
	request_t at_home, as_guest; /* estimates, for picking nodes */
	quote_t quote;		     /* what home would give it */
	slurmdb_assoc_rec_t *home_association;
	time_t end; /* when the guest has surely left its nodes */
	bitstr_t
		*preemptible; /* nodes from which it could be driven, or NULL */
	resources_t held;     /* by the guest, if it may start */
	verdict_t verdict;
} attempt_t;

/* Sets the verdict and returns false. The detail may be NULL. */
bool attempt_refuse(attempt_t *attempt, reason_t reason, const char *detail,
		    ...) __attribute__((format(printf, 3, 4)));

/* The same, naming a limit as squeue would. */
bool attempt_refuse_limit(attempt_t *attempt, reason_t reason,
			  uint32_t state_reason);

/*
 * Returns whether the job has started as a guest, or without start, whether
 * nothing that we can check is against that. attempt->job is the started task.
 */
bool attempt_move(attempt_t *attempt, bool start);

#endif
