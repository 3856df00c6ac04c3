/* The parameters and results of `spillway solve`, by number. */
#ifndef SPILLWAY_SOLVE_FIELDS_H
#define SPILLWAY_SOLVE_FIELDS_H

#include <stdint.h>

#include "contrib/cli/command.h"
#include "contrib/cli/table.h"

/* Listed as they are shown. In a sweep the last parameter varies fastest. */
typedef enum {
	FIELD_PARTITION,
	FIELD_SCHEME,
	FIELD_INITIATIVE,
	FIELD_N,
	FIELD_C,
	FIELD_V,
	FIELD_T1,
	FIELD_T2,
	FIELD_OMEGA,
	FIELD_PHI,
	FIELD_LAMBDA,
	FIELD_LOAD,
	FIELD_WAIT,
	FIELD_WAIT_CORRECTED,
	FIELD_WAIT_UNBALANCED,
	FIELD_RESPONSE,
	FIELD_QUEUE,
	FIELD_BUSY,
	FIELD_P_RECEIVER,
	FIELD_P_DONOR,
	FIELD_P_IDLE,
	FIELD_MOVED_SHARE,
	FIELD_RATE_OUT,
	FIELD_RATE_IN,
	FIELD_TRANSFER_RATE,
	FIELD_PROBES,
	FIELD_MESSAGE_RATE,
	FIELD_COST,
	FIELD_SPEEDUP,
	FIELD_EFFICIENCY,
	FIELD_SIM_WAIT,
	FIELD_SIM_WAIT_CI, /* the half width of its confidence interval */
	FIELD_SIM_RESPONSE,
	FIELD_SIM_RESPONSE_CI,
	FIELD_SIM_MOVED_SHARE,
	FIELD_SIM_MOVED_SHARE_CI,
	FIELD_SIM_JOBS,
	FIELD_COUNT
} field_t;

enum {
	SCHEME_NONE,
	SCHEME_DIFFUSION,
	SCHEME_BROWNIAN,
	SCHEME_ONE,
	SCHEME_TRANSIT,
	SCHEME_CENTRAL,
	SCHEME_HYSTERESIS,
	SCHEME_COUNT
};

enum {
	INITIATIVE_NONE,
	INITIATIVE_PUSH,
	INITIATIVE_PULL,
	INITIATIVE_SYM,
	INITIATIVE_COUNT
};

typedef enum {
	ROLE_PARAMETER,
	ROLE_RESULT,
	ROLE_STATION_RESULT, /* unequal partitions each have their own */
	ROLE_SIMULATED_RESULT,
	ROLE_OF_PARTITION /* only unequal partitions have it */
} field_role_t;

typedef struct {
	const char *key, *meaning;
	field_role_t role;
	column_type_t type;
	bool headline; /* shown in the narrow table of a sweep */

	/* What may be given as input: one of words, or a number in a range. */
	const char *const *words;
	double lowest, highest;
} field_spec_t;

extern const field_spec_t fields[FIELD_COUNT];

static inline bool field_is_parameter(field_t field)
{
	return fields[field].role == ROLE_PARAMETER;
}

/* A set of fields has this bit for each. */
static inline uint64_t field_bit(field_t field)
{
	_Static_assert(FIELD_COUNT <= 64, "a set has one bit for each field");
	return (uint64_t) 1 << field;
}

/* A word is stored as its index. NAN is a field that does not apply. */
typedef struct {
	double at[FIELD_COUNT];
} record_t;

record_t record_empty(void);

/* Returns FIELD_COUNT for an unknown key. */
field_t field_find(const char *key);

/* Reads one value, and checks that the field can have it. */
bool field_parse(field_t field, const char *text, double *value,
		 GError **error);

/* Reads values and FIRST:LAST[:STEP] ranges, joined by commas, as doubles. */
GArray *field_parse_list(field_t field, const char *text, size_t most,
			 GError **error);

/* As in "df" or "v=4". Free with g_free(). */
char *field_label(field_t field, double value);

#endif
