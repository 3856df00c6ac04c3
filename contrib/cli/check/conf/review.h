/* Judges the Spillway options of the slurm.conf that Slurm's parser has read.
 */
#ifndef SPILLWAY_CONF_REVIEW_H
#define SPILLWAY_CONF_REVIEW_H

#include <json.h>

/* Adds mode, routes, routes_open, suggested_groups and findings to report. */
void review_conf(json_object *report);

/* Adds a finding for each job_submit plugin that a move would pass by. */
void review_job_submit(json_object *findings, const char *severity);

#endif
