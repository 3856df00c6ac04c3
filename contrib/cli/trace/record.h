/* What Slurm's accounting fields mean, in whichever format they come. */
#ifndef SPILLWAY_TRACE_RECORD_H
#define SPILLWAY_TRACE_RECORD_H

#include "contrib/cli/trace/reader.h"

typedef enum {
	FIELD_ID,
	FIELD_RAW_ID,
	FIELD_ARRAY,
	FIELD_TASK,
	FIELD_CLUSTER,
	FIELD_PARTITION,
	FIELD_USER,
	FIELD_NAME,
	FIELD_COMMENT,
	FIELD_STATE,
	FIELD_NODES,
	FIELD_TRES,
	FIELD_REQUESTED_TRES,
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
	bool loose_ids;		       /* not Slurm's own: they may repeat */
} record_t;

/*
 * Finds the field that a column holds, ignoring case and punctuation. Of two
 * columns for one field, the lower rank is better. Returns false if unknown.
 */
bool record_find_field(const char *column, field_t *field, int *rank);

bool record_same_name(const char *a, const char *b);
const char *record_field_name(field_t field);

/* Returns a message if the record lacks fields that a replay needs, or NULL. */
char *record_missing_columns(const record_t *record);

/* Whether record_add() would take this text for the field. */
bool record_can_read(reader_t *reader, field_t field, const char *text);

/* Adds the job or counts why not. On failure it has done neither. */
bool record_add(reader_t *reader, const record_t *record);

#endif
