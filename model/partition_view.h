/* A partition and its queue, as the host shows them to the rule. */
#ifndef SPILLWAY_PARTITION_VIEW_H
#define SPILLWAY_PARTITION_VIEW_H

#include <stdint.h>

#include "model/resources.h"
#include "model/settings.h"

/* A runnable job that waits at home. */
typedef struct waiting_job {
	resources_t need; /* of one task, for an array */
	double eligible;  /* when it began to wait */
	float limit;	  /* INFINITY for none */
	float predicted;  /* run time; guess it again as other jobs finish */
	float standing;	  /* its priority, less what its age adds; may be 0 */
	/*
	 * How many like jobs will be predicted better once this one has run:
	 * from predictor_submitted(), or for an array's waiting tasks, their
	 * number over one more than those started. 0 acts as 1. A move halves
	 * it.
	 */
	uint32_t peers;
	uint32_t id;	 /* the host's own handle */
	uint32_t tasks;	 /* how many like it wait; each move takes one away */
	uint8_t homes;	 /* the partitions that it names; 0 acts as 1 */
	uint8_t recalls; /* how often an owner has preempted it as a guest */
	bool informed;	 /* predicted rests on jobs of its user's */
	/* With any of these it counts as demand, but is not on offer. */
	bool pinned;	     /* it must stay at home */
	bool skipped;	     /* it may move, but not in this pass */
	bool queued_twice;   /* we have it queue in a receiver too */
	bool failed_at_home; /* home has tried to place it */
	bool offered; /* an earlier pass has seen it; the host keeps this */
} waiting_job_t;

/* How many of its needs it adds to the level of each partition that it names.
 */
static inline double job_demand(const waiting_job_t *job)
{
	return job->homes > 1 ? (double) job->tasks / job->homes : job->tasks;
}

typedef struct {
	bool up;	       /* otherwise it neither gives nor takes */
	resources_t capacity;  /* usable */
	resources_t allocated; /* includes lent; moves add to both */
	resources_t lent;
	/* With spillway_allow=preempt: what guests may preempt. Not allocated.
	 */
	resources_t preemptable;
	/* Of other partitions' jobs that we have queue here too */
	resources_t incoming;
	int incoming_count;
	int preempting_count;	  /* among those */
	resources_t other_demand; /* runnable, but not in the queue below */
	resources_t price;	  /* the billing weight of a unit of each */
	waiting_job_t *queue;	  /* in priority order */
	size_t queue_length;
	double last_submitted; /* of a job of its own; 0 if unknown */
	double last_ended;     /* when a job last ended in it; 0 if unknown */
	knobs_t knobs;	       /* from settings_knobs() */
	bool recalls;	       /* its own jobs can preempt its guests */
	bool donor; /* the rule keeps this between passes, for hysteresis */
} partition_view_t;

static inline void view_add_guest(partition_view_t *view, resources_t held)
{
	view->allocated = resources_add(view->allocated, held);
	view->lent = resources_add(view->lent, held);
}

static inline void view_add_incoming(partition_view_t *view, resources_t need)
{
	view->incoming = resources_add(view->incoming, need);
	view->incoming_count++;
}

#endif
