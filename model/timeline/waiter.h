/* A job that waits for a partition's nodes, and what is planned for it. */
#ifndef SPILLWAY_WAITER_H
#define SPILLWAY_WAITER_H

#include "model/timeline/request.h"

typedef struct {
	/* From the host */
	const void *job; /* its own handle */
	request_t request;
	uint32_t tasks;		   /* 0 if it cannot run as things stand */
	time_t eligible;	   /* when it began to wait */
	time_t backfill_start;	   /* backfill's estimate, or 0 */
	bool is_planned;	   /* backfill has chosen its nodes too */
	bool keeps_backfill_start; /* even if those come free sooner */
	bool is_preempting;	   /* it starts when its victims have gone */
	bool can_recall;	   /* it can preempt the guest at hand */
	bool is_new;		   /* the host has not seen it before */
	bool is_plain; /* the request says all that decides its nodes */

	/* Since when it has seemed to fit, or 0. The host keeps this. */
	time_t fits_since;

	/* From timeline_add() */
	uint32_t fitting_tasks; /* those that Slurm is about to start */
	time_t start;		/* at the earliest */
	time_t estimate; /* of a task with no plan of backfill's, or NEVER */
	bool is_vague;	 /* that task may well start later */
} waiter_t;

#endif
