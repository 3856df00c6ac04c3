/*
 * How a guest is known. Its home is in the environment that slurmctld adds to
 * the job's own, which Slurm saves with the job and which nobody else can
 * write. For people and for accounting, "spillway:from=HOME" is in its
 * AdminComment too. Both outlive the plugin, so their forms never change.
 */
#ifndef SPILLWAY_GUEST_HOME_H
#define SPILLWAY_GUEST_HOME_H

#include "plugin/util.h"

#define HOME_VARIABLE "SPILLWAY_FROM="
#define SHARING_VARIABLE "SPILLWAY_SHARED="

/* Returns the home's name within the record and sets length, or NULL. */
const char *guest_home(const job_record_t *job, size_t *length);

/* How it shared nodes before its move, as "WHOLE_NODE/SHARE_RES", or NULL. */
const char *guest_sharing(const job_record_t *job);

/* The place in env_sup of one of the variables above, or -1. */
int guest_variable(const job_details_t *details, const char *name);

#endif
