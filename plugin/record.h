/* Edits of a job's record, and the way back. All need the job write lock. */
#ifndef SPILLWAY_RECORD_H
#define SPILLWAY_RECORD_H

#include "plugin/util.h"

typedef struct {
	job_record_t job;
	job_details_t details;
} saved_job_t;

void record_save(saved_job_t *saved, const job_record_t *job);

/*
 * Undoes all that a try can change. job is the saved record or, after a split,
 * the rest of its array.
 */
void record_restore(job_record_t *job, const saved_job_t *saved);

void record_forget(saved_job_t *saved);

/* Touches no count. association may be NULL. */
void record_set_partition(job_record_t *job, part_record_t *partition,
			  slurmdb_assoc_rec_t *association);

/*
 * Finds the association that the job would be charged to in a partition.
 * Returns false if it needs one and has none.
 */
bool record_find_association(const job_record_t *job, part_record_t *partition,
			     slurmdb_assoc_rec_t **association);

#endif
