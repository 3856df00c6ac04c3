/* What the readers of all formats share: the way from a record to a job. */
#ifndef SPILLWAY_TRACE_READER_H
#define SPILLWAY_TRACE_READER_H

#include "contrib/cli/trace/catalog.h"
#include "contrib/cli/trace/fields.h"
#include "contrib/cli/trace/input.h"
#include "contrib/cli/trace/open_jobs.h"
#include "contrib/cli/trace/overlap.h"
#include "contrib/cli/trace/queue_column.h"
#include "contrib/cli/trace/trace.h"
#include "contrib/cli/trace/values.h"

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"
#define DEFAULT_PARTITION "default"

typedef struct {
	input_t input;
	trace_t *trace;
	const char *columns;	/* --columns, or NULL */
	GHashTable *partitions; /* name to index */
	catalog_t *catalog;
	calendar_t *calendar;
	char *cluster;		  /* the first that a job named */
	overlap_t *overlap;	  /* NULL if there can be only one file */
	open_jobs_t *open_jobs;	  /* NULL if they are skipped */
	GHashTable *user_aliases; /* see jobcomp_unify_users() */
	bool has_warned_of_value[FIELD_COUNT], has_warned_of_site_ids;

	/* Of the current file */
	GHashTable *seen; /* fingerprints of the jobs so far */
	queue_column_t queue;
	uint64_t last_plain_id; /* the last that was written without ".0" */
} reader_t;

/* A job that ran to its end, or an open one. An unknown wait or limit is
 * negative. */
typedef struct {
	uint64_t id;
	job_names_t names;
	double held; /* from its submission until submit */
	double submit, wait, run, limit, cpus, billing;
	run_state_t state;
	uint32_t user, name, array;
	uint32_t needs, owner, node_list; /* from the catalog */
	const char *ran_in;
	const char *home; /* NULL unless it was a guest */
} finished_job_t;

/* These return false once they have called input_fail(). */
bool reader_check(reader_t *reader, const finished_job_t *job);
bool reader_add(reader_t *reader, const finished_job_t *job);
bool reader_skip(reader_t *reader, trace_skip_t reason);

/* Takes a format and its arguments. The warning names the current line. */
#define READER_WARN(reader, ...)                                               \
	g_ptr_array_add((reader)->trace->warnings,                             \
			input_message(&(reader)->input, __VA_ARGS__))

#endif
