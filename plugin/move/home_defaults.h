/*
 * What home's options give a job that did not ask: time, memory, CPUs per GPU,
 * a bound on its nodes, and nodes to itself. The receiver's would apply
 * instead, so for the start they are written into the job as if it had asked.
 */
#ifndef SPILLWAY_HOME_DEFAULTS_H
#define SPILLWAY_HOME_DEFAULTS_H

#include "plugin/move/attempt.h"
#include "plugin/move/job_record.h"

/* The job must point at the receiver. Refuses if that cannot keep them. */
bool home_defaults_impose(attempt_t *attempt);

/* After the start: what the job asks for is again what its user asked for. */
void home_defaults_lift(const attempt_t *attempt, const saved_job_t *saved);

#endif
