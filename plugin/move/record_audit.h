/*
 * For tests, when SPILLWAY_AUDIT is in slurmctld's environment: compares all of
 * a job's record with what it was, and logs each difference as an error.
 * Otherwise these do nothing. All need the job write lock.
 */
#ifndef SPILLWAY_RECORD_AUDIT_H
#define SPILLWAY_RECORD_AUDIT_H

#include "plugin/util.h"

typedef enum {
	AUDIT_UNCHANGED,
	AUDIT_SPLIT /* the rest of an array, after a task has left */
} audit_occasion_t;

bool audit_is_on(void);

/* Returns the record as lines of NAME=VALUE, or NULL. Free it with xfree(). */
char *audit_describe(const job_record_t *job);

/* before may be NULL. */
void audit_compare(const char *before, const job_record_t *job,
		   audit_occasion_t occasion);

/* Keeps a guest's description from before its move, for its return. */
void audit_departure(const char *before, const job_record_t *job);
void audit_return(const job_record_t *job);
void audit_finish(void);

/* Complains if what was foreseen of a job is not what Slurm has given it. */
void audit_amount(const job_record_t *job, const char *what, double foreseen,
		  double given);

#endif
