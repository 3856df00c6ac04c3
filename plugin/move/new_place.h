/* Changes where a pending job waits, with Slurm's books. Needs the write locks.
 */
#ifndef SPILLWAY_NEW_PLACE_H
#define SPILLWAY_NEW_PLACE_H

#include "plugin/util.h"

/* names are joined by commas, and at least one of them must exist. */
void place_wait_in(job_record_t *job, const char *names,
		   slurmdb_assoc_rec_t *association);

/* Then, if it has left a partition: forgets what Slurm made of it there. */
void place_forget_the_old(job_record_t *job);

void place_renew_priority(job_record_t *job);

#endif
