#include "contrib/cli/site/accounts_reader.h"

#include <string.h>

#include "contrib/cli/command.h"
#include "contrib/cli/trace/pasted.h"

accounts_reader_t accounts_reader_new(const char *cluster)
{
	return (accounts_reader_t){
		.sink = { .accounts = accounts_new(),
			  .wanted_cluster = accounts_name(cluster) },
	};
}

void accounts_reader_clear(accounts_reader_t *reader)
{
	accounts_table_clear(&reader->table);
	accounts_free(reader->sink.accounts);
}

void accounts_reader_next_file(accounts_reader_t *reader)
{
	accounts_table_clear(&reader->table);
	*reader = (accounts_reader_t){ .sink = reader->sink };
}

static char *after_prefix(char *line, const char *prefix)
{
	return g_str_has_prefix(line, prefix) ? line + strlen(prefix) : line;
}

/* sacctmgr is mostly run by root, whose prompt ends with '#'. */
static bool is_command(const char *line)
{
	size_t length = strcspn(line, "|");

	return pasted_is_command(line) ||
	       memmem(line, length, "# ", strlen("# ")) ||
	       memmem(line, length, "sacctmgr ", strlen("sacctmgr "));
}

static bool refuse_line(const char *line, GError **error)
{
	if (strstr(line, "  ") || g_str_has_prefix(line, "---"))
		return REFUSE(error, "these are columns of fixed width, which "
				     "cut values short; run sacctmgr with -P");
	return REFUSE(error,
		      "'%.40s' is neither from 'sacctmgr dump' nor from "
		      "'sacctmgr -P show'",
		      line);
}

bool accounts_reader_line(accounts_reader_t *reader, char *line, GError **error)
{
	bool is_in_command = reader->is_in_command;

	/* Joined files keep their marks, and a dump is also echoed as a log. */
	line = after_prefix(g_strchomp(line), "\xef\xbb\xbf");
	line = after_prefix(line, "sacctmgr: ");
	reader->is_in_command = false;
	if (accounts_is_dump_line(line))
		return accounts_dump_read(&reader->dump, &reader->sink, line,
					  error);
	if (is_in_command || is_command(line)) {
		reader->is_in_command = g_str_has_suffix(line, "\\");
		return true;
	}
	if (*line == '#' || !line[strspn(line, "| \t")])
		return true;
	if (!strchr(line, '|'))
		return refuse_line(line, error);
	return accounts_table_read(&reader->table, &reader->sink, line, error);
}

static bool is_of_one_cluster(const accounts_sink_t *sink, GError **error)
{
	if (sink->other_cluster && !sink->wanted_cluster)
		return REFUSE(error,
			      "there are associations of the clusters '%.40s' "
			      "and '%.40s'; list one, with cluster=NAME",
			      sink->cluster, sink->other_cluster);
	if (sink->other_cluster && !sink->cluster)
		return REFUSE(error,
			      "there are associations of the cluster '%.40s', "
			      "but none of '%.40s'",
			      sink->other_cluster, sink->wanted_cluster);
	return true;
}

static bool has_any(const accounts_t *accounts, GError **error)
{
	return accounts->associations->len > 1 || accounts->qoss->len > 1 ||
	       g_hash_table_size(accounts->users) ||
	       REFUSE(error, "there is no account, user or QOS");
}

accounts_t *accounts_reader_finish(accounts_reader_t *reader, GError **error)
{
	accounts_sink_t *sink = &reader->sink;

	if (!is_of_one_cluster(sink, error) ||
	    !has_any(sink->accounts, error) ||
	    !accounts_settle(sink->accounts, error))
		return NULL;
	return g_steal_pointer(&sink->accounts);
}
