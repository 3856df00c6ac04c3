/* The last step of an attempt: Slurm starts the guest, and the books follow. */
#ifndef SPILLWAY_START_GUEST_H
#define SPILLWAY_START_GUEST_H

#include "plugin/move/allocation.h"
#include "plugin/move/attempt.h"
#include "plugin/move/job_record.h"

/*
 * saved is the record as it was at home, and is used up: it goes back to the
 * job if the start fails, and else to the rest of its array. before is from
 * audit_describe().
 */
bool start_guest(attempt_t *attempt, const allocation_t *allocation,
		 saved_job_t *saved, const char *before);

/* For a job that has just been given its nodes, and its marker. */
void launch_guest(job_record_t *job);

#endif
