/*
 * The word "spillway:from=HOME" in a guest's AdminComment. It outlives the
 * plugin in Slurm's own state and in accounting, so its form never changes.
 */
#ifndef SPILLWAY_MARKER_H
#define SPILLWAY_MARKER_H

#include "plugin/util.h"

/* Returns the home's name within the comment and sets length, or NULL. */
const char *marker_home(const job_record_t *job, size_t *length);

/*
 * A receiver's OverSubscribe changes how the job shares nodes, for good. Then a
 * second word, "spillway:shared=WHOLE_NODE/SHARE_RES", keeps the way back.
 */
void marker_keep_sharing(job_record_t *job, const job_details_t *before);
void marker_restore_sharing(job_record_t *job);

/* These keep the comment's other text, and need the job write lock. */
void marker_set(job_record_t *job, const char *home);
void marker_clear(job_record_t *job);

#endif
