/* What `sacctmgr -P show` or `-p` prints of associations, QOSs and users. */
#ifndef SPILLWAY_SITE_ACCOUNTS_TABLE_H
#define SPILLWAY_SITE_ACCOUNTS_TABLE_H

#include "contrib/cli/site/accounts_record.h"

/* It starts as all zeros. */
typedef struct {
	GArray *fields;	    /* accounts_field_t; NULL before the first header */
	int account_column; /* or -1 */
	GPtrArray *above;   /* the last account at each depth of `tree` */
} accounts_table_t;

void accounts_table_clear(accounts_table_t *table);

/* For a row, or for a header, which begins another table. */
bool accounts_table_read(accounts_table_t *table, accounts_sink_t *sink,
			 const char *line, GError **error);

#endif
