/*
 * What we remember of each job from one scan to the next. Slurm only appends to
 * its job list and deletes from it, so the entries follow that list's order and
 * a scan meets them again without a lookup.
 */
#ifndef SPILLWAY_LEDGER_H
#define SPILLWAY_LEDGER_H

#include "plugin/util.h"

/* A runnable job's request, in brief. */
typedef struct {
	float cpus, memory, gpus;
	float limit, predicted, standing;
	uint32_t eligible;
	uint16_t node_cpus;    /* the least on each node */
	bool ignores_max_time; /* by its QOS */
} brief_t;

typedef struct {
	const job_record_t *record; /* its identity; never followed */
	uint64_t shape;
	uint64_t told; /* a bit for each reason that has been reported */
	uint32_t job_id;
	uint32_t user;
	uint32_t priority;
	uint32_t fits_since; /* when we first thought that Slurm could start it
			      */
	uint32_t fitting_tasks; /* that home is about to start, by the plan */
	uint32_t would_move_at; /* in observe mode */
	uint32_t
		paused_until; /* the begin time that we gave a requeued guest */
	uint32_t peers;
	brief_t demand;
	int first_node;
	int16_t partition;
	uint16_t restarts;
	uint16_t state_reason;
	uint16_t sweep;	  /* the last in which it was offered */
	uint8_t stay;	  /* a reason_t that holds for every receiver */
	bool counted : 1; /* as a submission */
	bool learned : 1; /* from its run time */
	bool offered : 1;
	bool queued : 1;	/* as demand */
	bool settled : 1;	/* a scan need not read all of it */
	bool on_nodes : 1;	/* booked in the layout */
	bool planned : 1;	/* by backfill */
	bool was_guest : 1;	/* in partition, when last seen */
	bool moved_by_hand : 1; /* since it was requeued as a guest */
} entry_t;

/* An array's remainder gets a new record at each split, so this stands apart.
 */
typedef struct {
	uint32_t array_job_id;
	uint32_t scan;
	bool throttled;
	uint32_t allowance; /* tasks that the throttle still admits in this scan
			     */
	uint32_t counted; /* tasks counted as submitted that have no record yet
			   */
	uint32_t would_move;  /* in observe mode, of those without a record */
	double would_move_at; /* their mean */
	uint64_t told;
} array_entry_t;

typedef struct {
	ARRAY(entry_t) entries;
	size_t read, old_count;
	xhash_t *arrays;
	uint32_t scan;
} ledger_t;

void ledger_free(ledger_t *ledger);

/* A scan: begin, meet each job in Slurm's order, end. */
void ledger_begin(ledger_t *ledger);
entry_t *ledger_meet(ledger_t *ledger, const job_record_t *job);
void ledger_end(ledger_t *ledger);

/* For a job of an array, during a scan. Returns NULL for other jobs. */
array_entry_t *ledger_meet_array(ledger_t *ledger, const job_record_t *job);

array_entry_t *ledger_find_array(const ledger_t *ledger, uint32_t job_id);

#endif
