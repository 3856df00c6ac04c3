/*
 * Keeps the obstacles of the jobs near the front of each queue in their
 * SystemComment (see model/comment.h), where their users can read them.
 */
#ifndef SPILLWAY_JOB_NOTES_H
#define SPILLWAY_JOB_NOTES_H

#include "plugin/report/obstacles.h"

/* Where the last review ran out of time */
typedef struct {
	int partition;
	size_t place;
} job_notes_t;

/* Writes the notes that have changed, for a while. Takes the write locks. */
void job_notes_review(job_notes_t *notes, modules_t *modules,
		      lock_slice_t *slice, refusals_t *refusals);

/* Erases those of jobs that have started, or left the front of their queue. */
void job_notes_tidy(cluster_t *cluster, locks_t *locks);

/* Before the plugin is unloaded. Takes the write locks. */
void job_notes_erase_all(locks_t *locks);

#endif
