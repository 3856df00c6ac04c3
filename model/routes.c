#include "model/routes.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static void append_once(int *list, int *count, int value)
{
	for (int i = 0; i < *count; i++)
		if (list[i] == value)
			return;
	list[(*count)++] = value;
}

int routes_match(const route_parser_t *parser, const char *option, char *list,
		 int *matches)
{
	const char *pattern;
	int count = 0;

	while ((pattern = strsep(&list, "+"))) {
		bool found = false;

		if (!*pattern || strpbrk(pattern, ">= \t")) {
			complaints_add(parser->complaints, COMPLAINT_ERROR,
				       "%s: '%s' is not a partition name",
				       option, pattern);
			continue;
		}
		for (int i = 0; i < parser->name_count; i++) {
			if (fnmatch(pattern, parser->names[i], 0))
				continue;
			append_once(matches, &count, i);
			found = true;
		}
		if (!found)
			complaints_add(parser->complaints, COMPLAINT_WARNING,
				       "%s: no partition matches '%s'; skipped",
				       option, pattern);
	}
	return count;
}

/* Each donor starts one receiver further on, so that all get asked first. */
static void connect_all(const route_parser_t *parser, const int *donors,
			int donor_count, const int *receivers,
			int receiver_count)
{
	for (int i = 0; i < donor_count; i++) {
		for (int j = 0; j < receiver_count; j++) {
			int to = receivers[(i + j) % receiver_count];

			if (to == donors[i] ||
			    parser->connect(parser->context, donors[i], to))
				continue;
			complaints_add(parser->complaints, COMPLAINT_ERROR,
				       "out of memory");
			return;
		}
	}
}

static void add_group(const route_parser_t *parser, char *group, int *scratch)
{
	int count;

	if (!strpbrk(group, "+*?[>")) {
		complaints_add(parser->complaints, COMPLAINT_ERROR,
			       "spillway_groups: the group '%s' needs at "
			       "least two partitions, joined by +",
			       group);
		return;
	}
	count = routes_match(parser, "spillway_groups", group, scratch);
	connect_all(parser, scratch, count, scratch, count);
}

static void add_route(const route_parser_t *parser, char *route, int *scratch)
{
	int *receivers = scratch + parser->name_count;
	char *from = strsep(&route, ">");
	int donor_count, receiver_count;

	if (!route) {
		complaints_add(parser->complaints, COMPLAINT_ERROR,
			       "spillway_routes: '%s' is not of the form "
			       "donor>receiver",
			       from);
		return;
	}
	donor_count = routes_match(parser, "spillway_routes", from, scratch);
	receiver_count =
		routes_match(parser, "spillway_routes", route, receivers);
	connect_all(parser, scratch, donor_count, receivers, receiver_count);
}

static void add_each(const route_parser_t *parser, const char *text,
		     void (*add)(const route_parser_t *, char *, int *))
{
	int *scratch = calloc(2 * parser->name_count + 1, sizeof(int));
	char *copy = strdup(text);

	if (scratch && copy) {
		for (char *rest = copy; rest;)
			add(parser, strsep(&rest, "/"), scratch);
	} else {
		complaints_add(parser->complaints, COMPLAINT_ERROR,
			       "out of memory");
	}
	free(copy);
	free(scratch);
}

void routes_parse(const route_parser_t *parser, const char *groups,
		  const char *routes)
{
	if (groups)
		add_each(parser, groups, add_group);
	if (routes)
		add_each(parser, routes, add_route);
}
