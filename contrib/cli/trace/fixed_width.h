/* What sacct prints without --parsable2: a header, dashes and padded rows. */
#ifndef SPILLWAY_TRACE_FIXED_WIDTH_H
#define SPILLWAY_TRACE_FIXED_WIDTH_H

#include "contrib/cli/trace/sheet.h"

/* Whether these lines are a header and the dashes under it. */
bool fixed_width_begins(const char *header, const char *ruler);

/* Reads from below the ruler to the end of the input, or to its first error. */
void fixed_width_read(sheet_t *sheet, const char *header, const char *ruler);

#endif
