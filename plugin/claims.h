/*
 * The plan's arithmetic on nodes. Like backfill, it gives a waiting job whole
 * nodes. Jobs are entered partition by partition, in priority order.
 */
#ifndef SPILLWAY_CLAIMS_H
#define SPILLWAY_CLAIMS_H

#include "plugin/request.h"

typedef struct claims claims_t;

claims_t *claims_create(const layout_t *layout);
void claims_free(claims_t *claims);
void claims_reset(claims_t *claims, time_t now);

/* Turns to a partition. Returns false if it has nothing free to claim. */
bool claims_open(claims_t *claims, const partition_t *partition);

/*
 * Keeps room for as many of the job's tasks as could start now, and returns
 * their number. With tasks 0 it keeps none, and returns 1 if one would fit.
 */
uint32_t claims_book_now(claims_t *claims, job_record_t *job,
			 const request_t *request, uint32_t tasks);

/* Each of these claims nodes from some time on, and returns that time. */
time_t claims_follow_backfill(claims_t *claims, job_record_t *job,
			      const request_t *request);
time_t claims_take_wanted(claims_t *claims, job_record_t *job,
			  const request_t *request, time_t from);

/*
 * For a job that cannot start now. Only for the first in line is the estimate
 * exact enough to say which nodes it can spare. is_exact says on entry whether
 * it is the first, and on return whether the estimate was.
 */
time_t claims_estimate(claims_t *claims, job_record_t *job,
		       const request_t *request, bool *is_exact);

time_t claims_needed(const claims_t *claims, int node);

#endif
