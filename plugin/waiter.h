/* A job that waits for a partition's nodes, as the plan sees it. */
#ifndef SPILLWAY_WAITER_H
#define SPILLWAY_WAITER_H

#include "plugin/balancer.h"

typedef struct {
	job_record_t *job;
	entry_t *entry; /* NULL if it came after the scan */
	uint32_t tasks; /* 0 if it cannot run as things stand */
	time_t start;	/* at the earliest */

	bool is_planned; /* by backfill */
	time_t estimate; /* ours, for a task that backfill shows no plan for, or
			    NEVER */
	bool is_vague;	 /* that task may well start later */
} waiter_t;

typedef ARRAY(waiter_t) waiters_t;

#endif
