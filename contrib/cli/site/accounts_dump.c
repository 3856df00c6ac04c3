#include "contrib/cli/site/accounts_dump.h"

#include <string.h>

#include "contrib/cli/command.h"

#define BLANKS " \t"

typedef enum {
	LINE_CLUSTER,
	LINE_PARENT,
	LINE_ACCOUNT,
	LINE_USER,
	LINE_QOS,
	LINE_OTHER
} line_kind_t;

static const char *const first_words[] = { "Cluster", "Parent", "Account",
					   "User", "QOS" };

/* Sets where the name begins. */
static line_kind_t kind_of(const char *line, size_t *name)
{
	size_t start = strspn(line, BLANKS);

	for (line_kind_t kind = 0; kind < LINE_OTHER; kind++) {
		size_t length = strlen(first_words[kind]), at = start + length;

		if (g_ascii_strncasecmp(line + start, first_words[kind],
					length))
			continue;
		at += strspn(line + at, BLANKS);
		/* A row of a table may begin with a name such as qos-long. */
		if (at == start + length || line[at] != '-')
			continue;
		*name = at + 1;
		return kind;
	}
	return LINE_OTHER;
}

bool accounts_is_dump_line(const char *line)
{
	size_t name;

	return kind_of(line, &name) != LINE_OTHER;
}

static size_t key_length(const char *text)
{
	return strspn(text, G_CSET_A_2_Z G_CSET_a_2_z);
}

/* Whether another setting, a comment or the line's end comes next. */
static bool is_after_value(const char *text)
{
	text += strspn(text, BLANKS);
	if (*text != ':')
		return !*text || *text == '#';
	text += strspn(text, BLANKS ":");
	return !*text || text[key_length(text)] == '=';
}

/* sacctmgr does not escape a quote within a description. */
static char *closing_quote(char *opening)
{
	char *at = strchr(opening + 1, *opening);

	while (at && !is_after_value(at + 1))
		at = strchr(at + 1, *opening);
	return at;
}

/* Nor does it quote the colon in "cpu=4,gres/gpu:a100=1". */
static char *end_of_bare(char *value, bool is_tres)
{
	bool is_in_name = is_tres;

	for (; *value && *value != '#'; value++) {
		if (*value == ':' && !is_in_name)
			break;
		if (is_tres && strchr(",=", *value))
			is_in_name = *value == ',';
	}
	return value;
}

/* Ends the value at *at with a NUL, and moves on to the next field. */
static char *cut_value(char **at, bool is_tres, GError **error)
{
	char *value = *at + strspn(*at, BLANKS), *end, *stop;
	bool is_quoted = *value == '\'' || *value == '"';

	end = is_quoted ? closing_quote(value) : end_of_bare(value, is_tres);
	if (!end) {
		(void) REFUSE(error,
			      "the quote in %.40s does not end before "
			      "the next setting",
			      value);
		return NULL;
	}
	stop = is_quoted ? end + 1 + strspn(end + 1, BLANKS) : end;
	*at = *stop == ':' ? stop + 1 : end;
	*end = '\0';
	return g_strstrip(value + is_quoted);
}

static bool cut_fields(char *at, GArray *fields, GError **error)
{
	while (*(at += strspn(at, BLANKS ":"))) {
		char *key = at;
		accounts_field_t field;

		at += key_length(key);
		if (at == key || *at != '=')
			return REFUSE(error,
				      "'%.40s' is not a setting such as "
				      "Fairshare=1",
				      key);
		*at++ = '\0';
		field = accounts_field(key);
		field.value = cut_value(
			&at, *at != ':' && strcasestr(key, "TRES"), error);
		if (!field.value)
			return false;
		g_array_append_val(fields, field);
	}
	return true;
}

static record_names_t names_of(const accounts_dump_t *dump, line_kind_t kind,
			       const char *name)
{
	const char *root = accounts_name("root");
	const char *parent = dump->parent ? dump->parent : root;
	record_names_t names = { .cluster = dump->cluster, .account = root };

	if (kind == LINE_QOS)
		return (record_names_t){ .qos = name };
	if (kind == LINE_ACCOUNT) {
		names.account = name;
		names.parent = parent;
	} else if (kind == LINE_USER) {
		names.account = parent;
		names.user = name;
	}
	return names;
}

bool accounts_dump_read(accounts_dump_t *dump, accounts_sink_t *sink,
			char *line, GError **error)
{
	g_autoptr(GArray) fields =
		g_array_new(false, false, sizeof(accounts_field_t));
	size_t start = 0;
	line_kind_t kind = kind_of(line, &start);
	char *at = line + start;
	const char *name = accounts_name(cut_value(&at, false, error));

	if (!name)
		return false;
	if (!*name)
		return REFUSE(error, "no name follows the '-'");
	if (!cut_fields(at, fields, error))
		return false;
	if (kind == LINE_CLUSTER)
		*dump = (accounts_dump_t){ .cluster = name };
	if (kind == LINE_PARENT)
		dump->parent = name;
	return kind == LINE_PARENT ||
	       accounts_record(sink, names_of(dump, kind, name), fields, error);
}
