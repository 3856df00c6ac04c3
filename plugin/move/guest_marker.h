/*
 * Writes and erases what scan/guest_home.h reads. These need the job write
 * lock, and keep the other text of the job's AdminComment.
 */
#ifndef SPILLWAY_GUEST_MARKER_H
#define SPILLWAY_GUEST_MARKER_H

#include "plugin/util.h"

/* Also notes how the job shared nodes before, if its start has changed that. */
void marker_set(job_record_t *job, const char *home,
		const job_details_t *before);
void marker_restore_sharing(job_record_t *job);
void marker_clear(job_record_t *job);

#endif
