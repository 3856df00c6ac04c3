#include "contrib/cli/site/constraint.h"

#include <string.h>

/*
 * Slurm allows one pair of brackets, and no parentheses within others. So each
 * level has a function of its own, and no input can nest the calls any deeper.
 */
typedef struct {
	const char *at;
	const char *features;
	bool has_brackets, is_malformed;
} reader_t;

/* Moves past the next character if it is one of signs, and returns it, or 0. */
static char take(reader_t *reader, const char *signs)
{
	if (!*reader->at || !strchr(signs, *reader->at))
		return '\0';
	return *reader->at++;
}

static void require(reader_t *reader, bool is_right)
{
	reader->is_malformed |= !is_right;
}

static bool read_feature(reader_t *reader)
{
	size_t length = strcspn(reader->at, "&,|()[]*");
	g_autofree char *feature = g_strndup(reader->at, length);

	require(reader, length > 0);
	reader->at += length;
	return words_meet(feature, reader->features);
}

/* Slurm goes from left to right, and ignores a sign at the very end. */
static bool read_chain(reader_t *reader, bool (*read_link)(reader_t *))
{
	bool suits = read_link(reader);

	for (char sign; (sign = take(reader, "&,|")) && *reader->at;) {
		bool next = read_link(reader);

		suits = sign == '|' ? suits || next : suits && next;
	}
	return suits;
}

static bool read_group(reader_t *reader)
{
	bool suits;

	if (!take(reader, "("))
		return read_feature(reader);
	suits = read_chain(reader, read_feature);
	require(reader, take(reader, ")"));
	return suits;
}

/* Returns whether there was a count of nodes, such as "*2". */
static bool skip_count(reader_t *reader)
{
	size_t digits;

	if (!take(reader, "*"))
		return false;
	digits = strspn(reader->at, "0123456789");
	require(reader, digits > strspn(reader->at, "0"));
	reader->at += digits;
	return true;
}

/* Alternatives, or groups with counts: a node need be in only one. */
static bool read_brackets(reader_t *reader)
{
	bool suits = false;

	require(reader, !reader->has_brackets);
	reader->has_brackets = true;
	do
		suits |= read_group(reader);
	while (take(reader, skip_count(reader) ? "&," : "|"));
	require(reader, take(reader, "]"));
	return suits;
}

static bool read_term(reader_t *reader)
{
	bool suits;

	if (take(reader, "["))
		return read_brackets(reader);
	suits = read_group(reader);
	return skip_count(reader) || suits;
}

static bool meets_constraint(const node_kind_t *kind, const char *constraint)
{
	reader_t reader = { .at = constraint, .features = kind->features };

	if (!constraint || !*constraint || kind->has_unknown_features)
		return true;
	return read_chain(&reader, read_term) && !*reader.at &&
	       !reader.is_malformed;
}

/* Accounting has the types in lower case, whatever slurm.conf says. */
static bool has_gpu_type(const node_kind_t *kind, const char *type)
{
	g_autofree char *wanted = NULL, *present = NULL;

	if (!type || !*type)
		return true;
	if (!kind->gpu_types)
		return kind->has_unknown_features;
	wanted = g_ascii_strdown(type, -1);
	present = g_ascii_strdown(kind->gpu_types, -1);
	return words_meet(wanted, present);
}

bool kind_suits(const node_kind_t *kind, const char *constraint,
		const char *gpu_type)
{
	return has_gpu_type(kind, gpu_type) &&
	       meets_constraint(kind, constraint);
}
