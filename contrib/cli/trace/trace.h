/* A job history in memory, whatever format it was read from. */
#ifndef SPILLWAY_TRACE_H
#define SPILLWAY_TRACE_H

#include <glib.h>
#include <stdint.h>

typedef struct {
	uint64_t id;   /* the job's number in the file */
	double submit; /* when it became eligible */
	float run;
	float limit;	     /* never below run */
	float recorded_wait; /* negative if unknown */
	uint32_t cpus;
	uint32_t user;	 /* equal for equal users */
	uint32_t name;	 /* predictor_hash() of the job name, or 0 */
	uint32_t array;	 /* the array's job id, or 0 */
	uint16_t home;	 /* index in partitions */
	uint16_t ran_in; /* differs from home for a recorded guest */
} trace_job_t;

typedef struct {
	GArray *jobs;	       /* trace_job_t by submit, ties in file order */
	GPtrArray *partitions; /* names */
} trace_t;

trace_t *trace_new(void);
void trace_free(trace_t *trace);

/* path "-" is standard input. columns names those of a file with no header. */
trace_t *trace_read(const char *path, const char *columns, GError **error);

#endif
