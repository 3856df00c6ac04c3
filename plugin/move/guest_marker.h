/*
 * Writes and erases what scan/guest_home.h reads. These need the job write
 * lock, and keep the other text of the job's AdminComment.
 */
#ifndef SPILLWAY_GUEST_MARKER_H
#define SPILLWAY_GUEST_MARKER_H

#include "plugin/util.h"

/* The job must point at the partition in which it runs. */
void marker_set(job_record_t *job, const char *home, const char *receiver);

/* Notes what its start has changed of how it shares nodes. */
void marker_note_sharing(job_record_t *job, const job_details_t *before);
void marker_restore_sharing(job_record_t *job);

/* Erases all but what is about the job's recalls. */
void marker_clear(job_record_t *job);

/* Sets the SystemComment, or with NULL erases it, unless it is another's. */
void marker_put_note(job_record_t *job, const char *words);

/* One variable. A NULL value erases it. */
void marker_put(job_record_t *job, const char *name, const char *value);
void marker_put_number(job_record_t *job, const char *name, long value);

#endif
