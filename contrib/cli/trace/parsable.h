/* The rows of sacct --parsable2, which quotes neither '|' nor a line break. */
#ifndef SPILLWAY_TRACE_PARSABLE_H
#define SPILLWAY_TRACE_PARSABLE_H

#include "contrib/cli/trace/sheet.h"

/* Reads the row that starts with this line, and any further lines of it. */
void parsable_read_row(sheet_t *sheet, char *line);

size_t parsable_count_cells(const char *line, char delimiter);

#endif
