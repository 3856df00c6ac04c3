/*
 * Who needs which node when. This finds the jobs that wait for a partition's
 * nodes and puts them on the timeline. What it has planned lasts for one hold
 * of the write locks.
 */
#ifndef SPILLWAY_PLAN_H
#define SPILLWAY_PLAN_H

#include "plugin/plan/slurm_host.h"
#include "plugin/scan/cluster.h"
#include "plugin/scan/preemption_order.h"

typedef ARRAY(waiter_t) waiters_t;
typedef struct plan plan_t;

/* How a guest stands to the waiting jobs. All zero, it gives way to each. */
typedef struct {
	rank_t rank;
	bool preempts;	    /* so that those whom it outranks hold nothing */
	bool is_recallable; /* so that those who outrank it need no hole */
	bool makes_room;    /* by preempting, beside the others that do so */
} standpoint_t;

plan_t *plan_create(cluster_t *cluster);
void plan_free(plan_t *plan);

/*
 * Starts afresh once the locks are taken, and learns of the jobs that came
 * after the scan. Returns false if those are too many, or when out of memory:
 * scan again.
 */
bool plan_begin(plan_t *plan);

/* Says for which guest to plan. A change forgets what has been planned. */
void plan_take_standpoint(plan_t *plan, standpoint_t standpoint);

/*
 * Plans for the jobs that wait for the partition's nodes, in any partition, and
 * sets their entries' fitting_tasks.
 */
void plan_partition(plan_t *plan, int partition);

/* Those that wait in a partition that has been planned for. */
const waiters_t *plan_waiters(const plan_t *plan, int partition);

/*
 * The nodes of a planned partition on which a guest that starts now would not
 * upset backfill's end windows. Free it.
 */
bitstr_t *plan_harmless_nodes(plan_t *plan, int partition, time_t limit);

/* The time by which a guest must have left a node of a planned partition. */
time_t plan_node_needed(const plan_t *plan, int node);

/* The time from which a waiting job would recall a guest there. */
time_t plan_node_wanted(const plan_t *plan, int node);

#endif
