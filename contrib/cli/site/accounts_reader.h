/* Builds the accounts from lines that sacctmgr wrote, in any of its forms. */
#ifndef SPILLWAY_SITE_ACCOUNTS_READER_H
#define SPILLWAY_SITE_ACCOUNTS_READER_H

#include "contrib/cli/site/accounts_dump.h"
#include "contrib/cli/site/accounts_table.h"

typedef struct {
	accounts_sink_t sink;
	accounts_dump_t dump;
	accounts_table_t table;
	bool is_in_command; /* the last line was one, and ended with '\' */
} accounts_reader_t;

/* Keeps only this cluster's associations, if its name is given. */
accounts_reader_t accounts_reader_new(const char *cluster);
void accounts_reader_clear(accounts_reader_t *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(accounts_reader_t, accounts_reader_clear)

/* Forgets the table or dump that the last lines were part of. */
void accounts_reader_next_file(accounts_reader_t *reader);

/* Changes the line. An error gives the cause, and not the place. */
bool accounts_reader_line(accounts_reader_t *reader, char *line,
			  GError **error);

/* Hands over what was read. Returns NULL on an error. */
accounts_t *accounts_reader_finish(accounts_reader_t *reader, GError **error);

#endif
