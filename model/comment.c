#include "model/comment.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define MEMBER "\"spillway\""

/* Returns the place after the last character before end that is no blank. */
static const char *trimmed_end(const char *start, const char *end)
{
	while (end > start && strchr(BLANKS, end[-1]))
		end--;
	return end;
}

void comment_print_name(FILE *out, const char *name)
{
	for (const unsigned char *at = (const unsigned char *) name; *at; at++)
		if (*at <= ' ' || strchr("\"'\\%", *at))
			fprintf(out, "%%%02X", *at);
		else
			fputc(*at, out);
}

static void print_marker(FILE *out, const char *home)
{
	fputs(MARKER_PREFIX, out);
	comment_print_name(out, home);
}

static void print_in_object(FILE *out, const char *object, const char *brace,
			    const char *home)
{
	const char *end = trimmed_end(object, brace);

	fprintf(out, "%.*s%s" MEMBER ":\"", (int) (end - object), object,
		end[-1] == '{' ? "" : ",");
	print_marker(out, home);
	fprintf(out, "\"%s", end);
}

static bool is_between(const char *start, const char *end, const char *pair)
{
	return end - start >= 2 && *start == pair[0] && end[-1] == pair[1];
}

char *comment_marked(const char *comment, const char *home)
{
	const char *text = comment ? comment : "";
	const char *start = text + strspn(text, BLANKS);
	const char *end = trimmed_end(start, start + strlen(start));
	char *marked = NULL;
	size_t length;
	FILE *out;

	if (is_between(start, end, "[]") || is_between(start, end, "\"\"") ||
	    !(out = open_memstream(&marked, &length)))
		return NULL;
	if (is_between(start, end, "{}")) {
		print_in_object(out, text, end - 1, home);
	} else {
		fprintf(out, "%s%s", text, *text ? " " : "");
		print_marker(out, home);
	}
	fclose(out);
	return marked;
}

const char *comment_find(const char *comment, const char *prefix,
			 size_t *length)
{
	const char *found = comment ? strstr(comment, prefix) : NULL;

	while (found && found > comment && !strchr(BLANKS "\"", found[-1]))
		found = strstr(found + 1, prefix);
	if (!found)
		return NULL;
	found += strlen(prefix);
	*length = strcspn(found, BLANKS "\"");
	return found;
}

static void cut(char *comment, const char *start, const char *end)
{
	memmove(comment + (start - comment), end, strlen(end) + 1);
}

/* Another program may have written the object again, in its own way. */
static bool remove_member(char *comment, const char *start, const char *end)
{
	const char *colon, *before, *after;

	if (start == comment || start[-1] != '"' || *end != '"')
		return false;
	colon = trimmed_end(comment, start - 1);
	if (colon == comment || colon[-1] != ':')
		return false;
	start = trimmed_end(comment, colon - 1);
	if ((size_t) (start - comment) <= strlen(MEMBER) ||
	    strncmp(start - strlen(MEMBER), MEMBER, strlen(MEMBER)) != 0)
		return false;
	start -= strlen(MEMBER);
	before = trimmed_end(comment, start);
	after = end + 1 + strspn(end + 1, BLANKS);
	if (before > comment && before[-1] == ',')
		cut(comment, before - 1, end + 1);
	else
		cut(comment, start, *after == ',' ? after + 1 : end + 1);
	return true;
}

static void remove_word(char *comment, const char *prefix)
{
	const char *value;
	size_t length;

	while ((value = comment_find(comment, prefix, &length))) {
		const char *start = value - strlen(prefix);
		const char *end = value + length;

		if (remove_member(comment, start, end))
			continue;
		if (start > comment && start[-1] == ' ')
			start--;
		else if (*end == ' ')
			end++;
		cut(comment, start, end);
	}
}

void comment_unmark(char *comment)
{
	remove_word(comment, SHARING_PREFIX);
	remove_word(comment, MARKER_PREFIX);
}
