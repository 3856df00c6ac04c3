#include "contrib/cli/site/accounts_table.h"

#include <string.h>

#include "contrib/cli/command.h"

void accounts_table_clear(accounts_table_t *table)
{
	if (!table->fields)
		return;
	g_array_unref(table->fields);
	g_ptr_array_unref(table->above);
	*table = (accounts_table_t){ 0 };
}

static accounts_field_t *field_at(const accounts_table_t *table, int column)
{
	return &g_array_index(table->fields, accounts_field_t, column);
}

static int column_of(const accounts_table_t *table, const char *key)
{
	for (int i = 0; i < (int) table->fields->len; i++)
		if (accounts_field_is(field_at(table, i), key))
			return i;
	return -1;
}

/* sacctmgr keeps names in lower case, so no row has these. */
static bool is_header(char **cells)
{
	const char *const *all = (const char *const *) cells;

	return g_strv_contains(all, "Account") ||
	       g_strv_contains(all, "User") || g_strv_contains(all, "Name");
}

static bool read_header(accounts_table_t *table, char **cells, GError **error)
{
	accounts_table_clear(table);
	table->fields = g_array_new(false, false, sizeof(accounts_field_t));
	table->above = g_ptr_array_new();
	for (; *cells; cells++) {
		accounts_field_t field = accounts_field(g_strstrip(*cells));

		g_array_append_val(table->fields, field);
	}
	table->account_column = column_of(table, "Account");
	if (table->account_column >= 0)
		return column_of(table, "User") >= 0 ||
		       REFUSE(error, "a table of associations needs the column "
				     "User, to tell users from accounts");
	if (column_of(table, "User") >= 0)
		return column_of(table, "DefaultAccount") >= 0 ||
		       REFUSE(error, "a table of users needs the column "
				     "Account or DefaultAccount");
	return column_of(table, "Name") >= 0 ||
	       REFUSE(error, "this is no header with the column Account, User "
			     "or Name; run sacctmgr -P without --noheader");
}

/* `show assoc tree` indents each row by one more than its parent's. */
static const char *parent_by_indent(accounts_table_t *table, const char *cell)
{
	size_t depth = strspn(cell, " ");

	if (depth > table->above->len)
		return NULL;
	g_ptr_array_set_size(table->above, (int) depth);
	g_ptr_array_add(table->above, (char *) accounts_name(cell + depth));
	return depth ? table->above->pdata[depth - 1] : NULL;
}

bool accounts_table_read(accounts_table_t *table, accounts_sink_t *sink,
			 const char *line, GError **error)
{
	g_auto(GStrv) cells = g_strsplit(line, "|", 0);
	guint count = g_strv_length(cells);
	record_names_t names = { 0 };

	if (!table->fields || is_header(cells))
		return read_header(table, cells, error);
	if (count != table->fields->len)
		return REFUSE(error, "the row has %u values, and its header %u",
			      count, table->fields->len);
	if (table->account_column >= 0)
		names.parent = parent_by_indent(
			table, g_strchomp(cells[table->account_column]));
	for (int i = 0; i < (int) count; i++)
		field_at(table, i)->value = g_strstrip(cells[i]);
	return accounts_record(sink, names, table->fields, error);
}
