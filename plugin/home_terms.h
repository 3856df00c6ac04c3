/*
 * What home's options give a job that did not ask: time, memory, CPUs per GPU,
 * a bound on its nodes, and nodes to itself. The receiver's would apply
 * instead, so for the start they are written into the job as if it had asked.
 */
#ifndef SPILLWAY_HOME_TERMS_H
#define SPILLWAY_HOME_TERMS_H

#include "plugin/attempt.h"
#include "plugin/record.h"

/* The record must point at the receiver. Refuses if they cannot be kept there.
 */
bool home_terms_impose(attempt_t *attempt);

/* After the start: what the job asks for is again what its user asked for. */
void home_terms_lift(const attempt_t *attempt, const saved_job_t *saved);

#endif
