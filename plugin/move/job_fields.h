/*
 * Every member of a job's record, of its details and of a GRES request. The
 * lists are made from Slurm's own headers when the plugin is built, so they
 * miss nothing that a release has added.
 */
#ifndef SPILLWAY_JOB_FIELDS_H
#define SPILLWAY_JOB_FIELDS_H

#include "plugin/util.h"

typedef enum {
	FIELD_NUMBER,
	FIELD_STRING,
	FIELD_BITMAP,
	FIELD_LIST,
	FIELD_POINTER, /* to anything else */
	FIELD_STRUCT
} field_kind_t;

typedef struct {
	const char *name;
	size_t offset, size;
	field_kind_t kind;
} field_t;

/* Each ends with a NULL name. */
extern const field_t job_fields[], details_fields[], gres_fields[];

/* The member of a record, as an lvalue of the given type. */
#define FIELD_OF(record, field, type)                                          \
	(*(type *) ((char *) (record) + (field)->offset))

#endif
