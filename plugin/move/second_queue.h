/*
 * Has a job queue in a receiver too, as if it had been submitted to both, and
 * undoes that. Slurm then preempts or drains for it, and starts it. Since Slurm
 * knows nothing of our checks, the nodes that failed them are excluded. All of
 * this needs the write locks.
 */
#ifndef SPILLWAY_SECOND_QUEUE_H
#define SPILLWAY_SECOND_QUEUE_H

#include "plugin/move/attempt.h"
#include "plugin/scan/second_place.h"

/* The job must be as it was at home. Of an array, it becomes the first task. */
void second_queue_join(const attempt_t *attempt, bitstr_t *nodes);

/*
 * Does what Slurm's scheduler would for the job in the added partition:
 * preempts for it, or gives it nodes. Returns whether it now has those.
 */
bool second_queue_select(job_record_t *job, const second_place_t *place);

/* Whether it cannot leave a guest partition, since its home has been deleted.
 */
bool second_queue_is_all_it_has(const job_record_t *job,
				const second_place_t *place);

/*
 * The job names one partition again: the one that it has started in, where it
 * is then a guest or at home; or else its home, unless somebody has changed it.
 */
void second_queue_leave(job_record_t *job, const second_place_t *place);

#endif
