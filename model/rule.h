/*
 * The rule: turns a snapshot of the partitions into moves. It decides who is
 * on offer, in which order, and which receiver is asked first. The host, which
 * is slurmctld or the replay, has the last word on each start.
 */
#ifndef SPILLWAY_RULE_H
#define SPILLWAY_RULE_H

#include "model/partition_view.h"
#include "model/reason.h"

typedef enum {
	WAY_START, /* now, on free nodes */
	/* It queues in the receiver too, and Slurm makes room for it: */
	WAY_PREEMPT, /* now, by preempting */
	WAY_PATIENCE /* in its turn, by draining nodes */
} way_t;

typedef struct {
	const waiting_job_t *job;
	int from;
	int to; /* -1 in a refusal that holds for every receiver */
	/* What the receiver's spillway_allow permits, but this try must not
	 * bring */
	int withheld;
	way_t way;
} move_t;

typedef struct {
	/*
	 * Starts one task in the receiver, or has it queue there too, if the
	 * promises allow it. Returns REASON_NONE if it has done so. After
	 * REASON_STARTS_AT_HOME or REASON_CHANGED no other receiver is asked.
	 */
	reason_t (*start)(void *context, const move_t *move);
	/* Optional: whether the pass is out of time. Asked before each job. */
	bool (*exhausted)(void *context);
	/*
	 * For patience: when the job would start in the receiver, or at home if
	 * to is from, by the limits of the jobs there. INFINITY if it may not
	 * queue there, or if that is unknown.
	 */
	double (*expected_start)(void *context, const move_t *move);
	void *context;
} rule_host_t;

/* Scratch space, so that a pass allocates nothing once it has warmed up. */
typedef struct rule rule_t;

/* Returns NULL when out of memory. settings must outlive the rule. */
rule_t *rule_create(const settings_t *settings);
void rule_free(rule_t *rule);

/*
 * Makes one pass over one view per partition, first for idle room and then for
 * room that guests may preempt. Returns the number of moves.
 */
size_t rule_pass(rule_t *rule, partition_view_t *views, double now,
		 const rule_host_t *host);

/*
 * Tells hear what the rule itself has against each move of the first depth
 * jobs in a donor's queue, or REASON_NONE if it would ask the host. A job that
 * is not on offer is told of once, with to = -1. A skipped job is judged like
 * any other. Changes nothing.
 */
void rule_explain(const rule_t *rule, const partition_view_t *views, double now,
		  int donor, size_t depth,
		  void (*hear)(void *context, const move_t *move,
			       reason_t reason),
		  void *context);

/* (allocated + waiting demand) / capacity, in the fullest resource. */
double rule_level(const partition_view_t *view);

/* The word of spillway_allow that would lift a refusal, or 0. */
int rule_allowance_for(reason_t refusal);

/* What T1 and the lending limit have against a guest that takes so much. */
reason_t rule_room_objection(const partition_settings_t *lender,
			     const partition_view_t *view, resources_t taken);

/*
 * The same against a job that is to queue there too. One that waits its turn
 * need only fit within T1 beside the others that queue there.
 */
reason_t rule_queue_objection(const partition_settings_t *lender,
			      const partition_view_t *view, resources_t taken,
			      way_t way);

/* The numbers behind the first objection, as key=value pairs. */
void rule_room_detail(const partition_settings_t *lender,
		      const partition_view_t *view, resources_t taken,
		      char *text, size_t size);

/*
 * The knobs of one partition as they act now. A tuned T2 acts as 100% while its
 * queue shows that home is not starting jobs as the tuner expects.
 */
knobs_t rule_knobs_in_force(const settings_t *settings,
			    const partition_view_t *views, double now,
			    int partition);

/* The T2 that one job is held to now. */
double rule_t2_for(const settings_t *settings, const partition_view_t *views,
		   double now, const move_t *move);

/* The knobs as they act: T1 at most 100%, T2 at least 100%. */
knobs_t rule_effective_knobs(knobs_t knobs);

#endif
