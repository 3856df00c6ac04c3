/*
 * How a guest is known. Its home is in the environment that slurmctld adds to
 * the job's own, which Slurm saves with the job and which nobody else can
 * write. For people and for accounting, "spillway:from=HOME" is in its
 * AdminComment too. Both outlive the plugin, so their forms never change.
 */
#ifndef SPILLWAY_MARKER_H
#define SPILLWAY_MARKER_H

#include "plugin/util.h"

/* Returns the home's name within the record and sets length, or NULL. */
const char *marker_home(const job_record_t *job, size_t *length);

/* The rest need the job write lock, and keep the comment's other text. */

/* A start can change how the job shares nodes, for good. before has the way
 * back. */
void marker_set(job_record_t *job, const char *home,
		const job_details_t *before);
void marker_restore_sharing(job_record_t *job);
void marker_clear(job_record_t *job);

#endif
