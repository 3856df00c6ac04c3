/* What to make of a value that sacct cut to its column's width, with a '+'. */
#ifndef SPILLWAY_TRACE_CUT_VALUES_H
#define SPILLWAY_TRACE_CUT_VALUES_H

#include "contrib/cli/trace/record.h"

typedef struct {
	bool has_warned[FIELD_COUNT];
	char limit[16]; /* a time limit, made whole again */
} cut_values_t;

/* The whole name for a heading, which sacct cuts without a '+'. */
char *cut_values_heading(char *heading);

/*
 * Mends what can be known, warns of what a replay can do without, and fails on
 * the rest. Returns false once it has called input_fail().
 */
bool cut_values_settle(cut_values_t *cut, reader_t *reader, record_t *record);

#endif
