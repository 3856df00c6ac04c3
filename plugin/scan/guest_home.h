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
/* The receiver, if the guest runs in its guest partition */
#define RECEIVER_VARIABLE "SPILLWAY_TO="
/* All the partitions that it named, if several */
#define NAMED_VARIABLE "SPILLWAY_NAMED="
/* From when its age counts: while it can be recalled, and after a recall */
#define AGE_VARIABLE "SPILLWAY_SINCE="
#define RECALLS_VARIABLE "SPILLWAY_RECALLS="

/* Returns the home's name within the record and sets length, or NULL. */
const char *guest_home(const job_record_t *job, size_t *length);

/* How it shared nodes before its move, as "WHOLE_NODE/SHARE_RES", or NULL. */
const char *guest_sharing(const job_record_t *job);

/* Whether the SystemComment is ours, and nobody has added a line to it. */
bool job_has_note(const job_record_t *job);

/* The place in env_sup of one of our variables, or -1. */
int guest_variable(const job_details_t *details, const char *name);

/* Its value, or NULL; and as a number, or 0. */
const char *guest_text(const job_record_t *job, const char *name);
long guest_number(const job_record_t *job, const char *name);

#endif
