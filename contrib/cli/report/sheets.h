/* A report as tables, for the terminal, for programs and for a page. */
#ifndef SPILLWAY_REPORT_SHEETS_H
#define SPILLWAY_REPORT_SHEETS_H

#include "contrib/cli/report/totals.h"
#include "contrib/cli/table.h"

typedef enum {
	SHEET_USE,   /* of each owner's hardware */
	SHEET_COST,  /* to each owner */
	SHEET_HOMES, /* of each owner's guests */
	SHEET_BORROWERS,
	SHEET_KINDS
} sheet_kind_t;

/* The headings are words for a page, or else as short as Slurm's. NULL if
 * empty. */
table_t *sheets_table(const totals_t *totals, sheet_kind_t kind,
		      bool is_for_page);

void sheets_print(const totals_t *totals);
void sheets_print_json(const totals_t *totals);

#endif
