/*
 * sacct does not quote a '|' in a job's name or constraints, so a row can have
 * more cells than columns. This finds the columns that the surplus belongs to.
 */
#ifndef SPILLWAY_TRACE_SURPLUS_H
#define SPILLWAY_TRACE_SURPLUS_H

#include "contrib/cli/trace/sheet.h"

/* Leaves one cell a column. Returns false once it has called input_fail(). */
bool surplus_merge(sheet_t *sheet);

#endif
