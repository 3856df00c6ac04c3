/* Asks the running cluster, with Slurm's own commands and no privilege. */
#ifndef SPILLWAY_REPORT_ACCOUNTING_H
#define SPILLWAY_REPORT_ACCOUNTING_H

#include "contrib/cli/trace/trace.h"

/*
 * In each, conf may be NULL. These two give every run that sacct shows, as
 * trace_read_all() does, and say so if the cluster keeps no accounts.
 */
trace_t *accounting_of_period(const char *conf, double since, double until,
			      GError **error);
trace_t *accounting_of_job(const char *conf, const char *job, GError **error);

/* Which jobs slurmdbd's PrivateData lets the caller see */
typedef enum {
	VIEW_ALL,
	VIEW_PARTIAL,
	VIEW_PERHAPS_OWN,     /* all, or only the caller's */
	VIEW_PERHAPS_ACCOUNTS /* all, or also those that the caller coordinates
			       */
} accounting_view_t;

accounting_view_t accounting_view(const char *conf);

/*
 * Accounting gets a job's AdminComment only when the run ends. This gives a
 * line "ID|COMMENT" for each job that slurmctld knows, or NULL.
 */
char *accounting_live_comments(const char *conf);

/*
 * For Slurm's commands: times are in seconds, and none of the user's own
 * defaults, such as SQUEUE_USERS, narrows the answer.
 */
GStrv accounting_environment(const char *conf);

#endif
