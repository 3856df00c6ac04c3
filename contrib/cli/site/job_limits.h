/*
 * The limits on a job in a partition. Each limit, for each TRES, comes from the
 * first that sets it: the partition's QOS, the job's, or the associations. The
 * flag OverPartQOS puts the job's QOS first.
 */
#ifndef SPILLWAY_SITE_JOB_LIMITS_H
#define SPILLWAY_SITE_JOB_LIMITS_H

#include "contrib/cli/site/submitters.h"

typedef struct {
	tres_t most;
	double max_wall;
	bool evades_budget;	      /* or at home, a move could */
	const shared_limit_t *shared; /* valid until the next call */
	int shared_count;
} job_limits_t;

typedef struct limit_book limit_book_t;

/* Both must outlive it. */
limit_book_t *limit_book_new(const site_t *site, const accounts_t *accounts);
void limit_book_free(limit_book_t *book);

/* association is the job's in that partition. */
job_limits_t job_limits_of(limit_book_t *book, const submitter_t *submitter,
			   const association_t *association, int partition);

#endif
