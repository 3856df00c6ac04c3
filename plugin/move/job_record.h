/* Edits of a job's record, and the way back. All need the job write lock. */
#ifndef SPILLWAY_JOB_RECORD_H
#define SPILLWAY_JOB_RECORD_H

#include "plugin/util.h"

/* Which of a job's two lists of features Slurm is going by. */
typedef enum {
	USES_NONE,
	USES_CONSTRAINT,
	USES_PREFERENCE
} features_in_use_t;

/* Owns its strings, bitmaps, GRES lists and resources, and no other pointer. */
typedef struct {
	job_record_t job;
	job_details_t details;
	multi_core_data_t cores;
	features_in_use_t features, feature_list;
	bool is_narrowed; /* it then owns the list of partitions too */
} saved_job_t;

/* Slurm may then edit the record. End with record_restore() or _forget(). */
void record_save(saved_job_t *saved, job_record_t *job);

/* The same of a record that is to stay as it is, for use on its twin. */
void record_copy(saved_job_t *saved, const job_record_t *job);

/* After record_save(): a job that names several partitions now names only one.
 */
void record_narrow(saved_job_t *saved, job_record_t *job,
		   part_record_t *partition);

/* job is the saved record or, after a split, the rest of its array. */
void record_restore(job_record_t *job, saved_job_t *saved);
void record_forget(saved_job_t *saved);

void record_set_string(char **field, const char *text);

/* Slurm goes by --constraint or by --prefer, whichever it has tried last. */
static inline void record_use_constraint(job_record_t *job)
{
	job->details->features_use = job->details->features;
	job->details->feature_list_use = job->details->feature_list;
}

/* As --exclusive. */
void record_want_whole_nodes(job_record_t *job);

/* Touches no count. association may be NULL. */
void record_set_partition(job_record_t *job, part_record_t *partition,
			  slurmdb_assoc_rec_t *association);

/* The same with those of the names, joined by commas, that exist. One must. */
void record_set_partitions(job_record_t *job, const char *names,
			   slurmdb_assoc_rec_t *association);

void record_drop_list(job_record_t *job);

/*
 * Finds the association that the job would be charged to in a partition.
 * Returns false if it needs one and has none.
 */
bool record_find_association(const job_record_t *job, part_record_t *partition,
			     slurmdb_assoc_rec_t **association);

#endif
