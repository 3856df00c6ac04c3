/* The fields of an accounting record, and the names of their columns. */
#ifndef SPILLWAY_TRACE_FIELDS_H
#define SPILLWAY_TRACE_FIELDS_H

#include <stdbool.h>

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

	/* A job is replayed without these details, so they fail no file. */
	FIELD_FIRST_DETAIL,
	FIELD_GROUP = FIELD_FIRST_DETAIL,
	FIELD_ACCOUNT,
	FIELD_QOS,
	FIELD_CONSTRAINTS,
	FIELD_NODE_COUNT,
	FIELD_REQUESTED_NODES,
	FIELD_MEMORY,
	FIELD_REQUESTED_MEMORY,
	FIELD_DATABASE_MEMORY,
	FIELD_MEMORY_PER_CPU,
	FIELD_MEMORY_PER_NODE,
	FIELD_GPUS,
	FIELD_REQUESTED_GPUS,
	FIELD_GPU_TYPE,
	FIELD_GRES,
	FIELD_REQUESTED_GRES,
	FIELD_COUNT
} field_t;

typedef struct {
	const char *text[FIELD_COUNT]; /* NULL where the file has none */
	bool is_cut[FIELD_COUNT]; /* by sacct, to the width of its column */
	bool loose_ids;		  /* not Slurm's own: they may repeat */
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

#endif
