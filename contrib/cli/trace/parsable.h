/* The rows of sacct --parsable2, which quotes neither '|' nor a line break. */
#ifndef SPILLWAY_TRACE_PARSABLE_H
#define SPILLWAY_TRACE_PARSABLE_H

#include "contrib/cli/trace/sheet.h"

/* Reads the row that starts with this line, and any further lines of it. */
void parsable_read_row(sheet_t *sheet, char *line);

/* Call it after the last row. */
void parsable_warn_of_stray_lines(const sheet_t *sheet);

#endif
