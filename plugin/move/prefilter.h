/*
 * Says which jobs a pass leaves out. A sweep gives each job one turn, and may
 * take several passes. In deep queues nearly every job is also too wide or too
 * long for every opening, and asking about each would use up the pass.
 */
#ifndef SPILLWAY_PREFILTER_H
#define SPILLWAY_PREFILTER_H

#include "plugin/move/lock_slice.h"

/* The longest that a guest could stay in a receiver. */
typedef struct {
	time_t end;  /* the latest time at which a free node is needed */
	time_t seen; /* 0 if never */
	uint64_t supply_changes; /* of the receiver, by then */
} hole_t;

typedef struct {
	hole_t *holes;	 /* by partition */
	uint16_t sweeps; /* finished, but for wrapping around */
	bool is_deep;	 /* shallow queues have each of their refusals logged */
} prefilter_t;

void prefilter_free(prefilter_t *prefilter);

/* Call after each rebuild of the cluster's copy. */
void prefilter_follow_partitions(prefilter_t *prefilter,
				 const cluster_t *cluster);

/* Before a pass: marks the jobs that have had their turn, or have no chance. */
void prefilter_queues(prefilter_t *prefilter, cluster_t *cluster);

/* Whether the job has a chance in the receiver. May take the write locks. */
bool prefilter_admits(prefilter_t *prefilter, lock_slice_t *slice,
		      const cached_job_t *entry, int receiver);

/* After a try. If a task has moved, the rest of its array has had no turn. */
void prefilter_note_turn(const prefilter_t *prefilter, cached_job_t *entry,
			 bool moved);

/* After a pass that has reached the end of the queues. */
void prefilter_end_sweep(prefilter_t *prefilter, const cluster_t *cluster);

#endif
