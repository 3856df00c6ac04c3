/* Every combination of the values that the parameters were given. */
#ifndef SPILLWAY_SOLVE_SWEEP_H
#define SPILLWAY_SOLVE_SWEEP_H

#include "contrib/cli/solve/measure.h"

typedef struct {
	GArray *values[FIELD_COUNT]; /* double; NULL but for given parameters */
	GArray *partitions;	     /* given_partition_t, or NULL */
	states_t states;

	GArray *cases;	/* case_t */
	size_t skipped; /* combinations that contradict themselves */
	GError *first_skip;
} sweep_t;

/*
 * Reads the parameters' texts, one or NULL for each field, and lists the cases
 * that are possible and distinct. Fails if there is none.
 */
bool sweep_plan(sweep_t *sweep, char *const *parameters, char **partitions,
		const char *states, GError **error);
void sweep_clear(sweep_t *sweep);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sweep_t, sweep_clear)

static inline case_t *sweep_case(const sweep_t *sweep, size_t index)
{
	return &g_array_index(sweep->cases, case_t, index);
}

/* How many values the parameter was given. */
static inline size_t sweep_width(const sweep_t *sweep, field_t field)
{
	return sweep->values[field] ? sweep->values[field]->len : 1;
}

/* Whether any parameter was given more than one. */
bool sweep_varies(const sweep_t *sweep);

/*
 * Names a case by the parameters that vary, but for those whose bit is set in
 * hidden. Free with g_free().
 */
char *sweep_label(const sweep_t *sweep, const case_t *c, uint64_t hidden);

#endif
