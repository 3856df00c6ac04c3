/* A job history in memory, whatever format it was read from. */
#ifndef SPILLWAY_TRACE_H
#define SPILLWAY_TRACE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* How a run ended. The last three are only among a trace's open jobs. */
typedef enum {
	RUN_ENDED,
	RUN_PREEMPTED,
	RUN_REQUEUED,
	RUN_PENDING,
	RUN_GOES_ON,
	RUN_WITHDRAWN /* it left the queue after recorded_wait, and never ran */
} run_state_t;

typedef struct {
	uint64_t id;   /* the job's number in the file */
	double submit; /* when it became eligible */
	float run;
	float limit;	     /* never below run */
	float recorded_wait; /* negative if unknown */
	uint32_t cpus;
	uint32_t user;	   /* equal for equal users */
	uint32_t name;	   /* predictor_hash() of the job name, or 0 */
	uint32_t array;	   /* the array's job id, or 0 */
	float asked_limit; /* as recorded, or 0 if it was not */
	/* Indexes in the trace's lists of those. Nothing is known of entry 0.
	 */
	uint32_t needs, owner, node_list;
	uint16_t home;	   /* index in partitions */
	uint16_t ran_in;   /* differs from home for a recorded guest */
	float billing;	   /* its rate in AllocTRES, or 0 */
	uint8_t state;	   /* run_state_t */
	bool lacks_own_id; /* a task whose id is that of its array */
} trace_job_t;

/*
 * What a job had besides CPUs and time. Here and below, 0 and NULL are unknown,
 * and names are from g_intern_string().
 */
typedef struct {
	double memory; /* MB, on all of its nodes */
	uint32_t gpus;
	uint32_t nodes;	      /* that it ran on */
	uint32_t asked_nodes; /* the fewest that it asked for */
	const char *gpu_type; /* if it could not have used another */
	const char *constraint;
	const char *partitions; /* "a,b", if it named several */
} trace_needs_t;

typedef struct {
	const char *user, *group, *account, *qos;
} trace_owner_t;

/* Why a record of the file is not among the jobs. */
typedef enum {
	SKIP_STEP,
	SKIP_UNFINISHED,
	SKIP_NEVER_RAN,
	SKIP_INCOMPLETE,
	SKIP_DUPLICATE,
	SKIP_REASONS
} trace_skip_t;

typedef struct {
	const char *key, *meaning;
} trace_reason_t;

extern const trace_reason_t trace_skip_reasons[SKIP_REASONS];

enum {
	TRACE_MAX_JOBS = 50 * 1000 * 1000,
	TRACE_MAX_PARTITIONS = 1000,
	TRACE_MAX_CPUS = 100 * 1000 * 1000,
	TRACE_MAX_RECORD = 16 << 20 /* bytes in a line, or in a job's JSON */
};

typedef struct {
	GArray *jobs;	       /* trace_job_t by submit, ties in file order */
	GArray *open_jobs;     /* trace_job_t; see trace_read_all() */
	GPtrArray *partitions; /* names */
	GArray *needs;	       /* trace_needs_t, each different */
	GArray *owners;	       /* trace_owner_t, likewise */
	GPtrArray *node_lists; /* such as "n[1-4]", likewise */
	GHashTable *job_names; /* by trace_job_t's name */
	GStringChunk *job_name_texts;
	GPtrArray *warnings; /* messages, fit to print */
	size_t skipped[SKIP_REASONS];
	size_t assumed_limits; /* jobs with no recorded time limit */
} trace_t;

trace_t *trace_new(void);
void trace_free(trace_t *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trace_t, trace_free)

/* Returns what trace_job_t has for the name, which may be NULL or empty. */
uint32_t trace_add_job_name(trace_t *trace, const char *name);

/* NULL if it has none. */
const char *trace_job_name(const trace_t *trace, const trace_job_t *job);

static inline const trace_needs_t *trace_needs(const trace_t *trace,
					       const trace_job_t *job)
{
	return &g_array_index(trace->needs, trace_needs_t, job->needs);
}

static inline const trace_owner_t *trace_owner(const trace_t *trace,
					       const trace_job_t *job)
{
	return &g_array_index(trace->owners, trace_owner_t, job->owner);
}

/* Whether the job's list of several partitions has this one. */
bool trace_job_lists(const trace_t *trace, const trace_job_t *job,
		     const char *partition);

#endif
