/*
 * The timeline's arithmetic: the ways in which a waiting job lays claim to
 * nodes. Like backfill, it gives such a job whole nodes.
 */
#ifndef SPILLWAY_NODE_CLAIMS_H
#define SPILLWAY_NODE_CLAIMS_H

#include "model/timeline/timeline_host.h"

typedef struct claims claims_t;

/* Returns NULL when out of memory. The table must outlive the claims. */
claims_t *claims_create(const node_table_t *table, timeline_host_t host);
void claims_free(claims_t *claims);
void claims_reset(claims_t *claims, time_t now);

/*
 * Turns to a partition, which is plain if requests say all about how it hands
 * out its nodes. Returns false if it has nothing free to claim.
 */
bool claims_open(claims_t *claims, const int *nodes, size_t count,
		 bool is_plain);

/*
 * Keeps room for as many of so many tasks as could start now, and returns
 * their number. With tasks 0 it keeps none, and returns 1 if one would fit.
 */
uint32_t claims_book_now(claims_t *claims, const waiter_t *waiter,
			 uint32_t tasks);

/* Claims backfill's choice. Returns from when, or NEVER if it is unknown. */
time_t claims_follow_backfill(claims_t *claims, const waiter_t *waiter);

/* Claims every node that the job could use. */
void claims_take_wanted(claims_t *claims, const waiter_t *waiter, time_t from);

typedef struct {
	time_t start;  /* at the earliest, or NEVER */
	bool is_exact; /* so that it has claimed no more nodes than it needs */
} estimate_t;

/* For a job that cannot start now. It is exact only for the first in line. */
estimate_t claims_estimate(claims_t *claims, const waiter_t *waiter,
			   bool is_first);

/* Says whether the job whose claims follow can preempt the guest. */
void claims_set_recalling(claims_t *claims, bool can_recall);

/* From when on a waiting job has the node, or NEVER. */
time_t claims_needed(const claims_t *claims, int node);

/* The same of the jobs that cannot preempt the guest. */
time_t claims_kept(const claims_t *claims, int node);

#endif
