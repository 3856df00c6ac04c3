/* What Slurm's accounting fields mean, in whichever format they come. */
#ifndef SPILLWAY_TRACE_RECORD_H
#define SPILLWAY_TRACE_RECORD_H

#include "contrib/cli/trace/reader.h"

typedef enum {
	FIELD_ID,
	FIELD_RAW_ID,
	FIELD_ARRAY,
	FIELD_CLUSTER,
	FIELD_PARTITION,
	FIELD_USER,
	FIELD_NAME,
	FIELD_COMMENT,
	FIELD_STATE,
	FIELD_NODES,
	FIELD_TRES,
	FIELD_CPUS,
	FIELD_REQUESTED_CPUS,
	FIELD_SUBMIT,
	FIELD_ELIGIBLE,
	FIELD_START,
	FIELD_END,
	FIELD_WAIT,
	FIELD_ELAPSED,
	FIELD_LIMIT,	     /* a bare number is minutes */
	FIELD_LIMIT_SECONDS, /* a bare number is seconds */
	FIELD_COUNT
} field_t;

typedef struct {
	const char *text[FIELD_COUNT]; /* NULL where the file has none */
	bool loose_ids; /* not Slurm's own: they may repeat, or end in ".0" */
} record_t;

/*
 * Finds the field that a column holds, ignoring case and punctuation. Of two
 * columns for one field, the lower rank is better. Returns false if unknown.
 */
bool record_find_field(const char *column, field_t *field, int *rank);

/* Fails unless the record has the fields that a replay needs. */
bool record_check_fields(reader_t *reader, const record_t *record);

/* Adds the job or counts why not. On failure it has done neither. */
bool record_add(reader_t *reader, const record_t *record);

#endif
