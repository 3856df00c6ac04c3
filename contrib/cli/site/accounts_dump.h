/* The lines of `sacctmgr dump`, such as "User - 'ann':Fairshare=2". */
#ifndef SPILLWAY_SITE_ACCOUNTS_DUMP_H
#define SPILLWAY_SITE_ACCOUNTS_DUMP_H

#include "contrib/cli/site/accounts_record.h"

/* What earlier lines have said. It starts as all zeros. */
typedef struct {
	const char *cluster, *parent;
} accounts_dump_t;

bool accounts_is_dump_line(const char *line);

/* For such a line, which it changes. */
bool accounts_dump_read(accounts_dump_t *dump, accounts_sink_t *sink,
			char *line, GError **error);

#endif
