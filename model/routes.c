#include "model/routes.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void parser_complain(parser_t *parser, complaint_t kind, const char *format,
		     ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	parser->failed |= kind == COMPLAINT_ERROR;
	parser->listener.hear(parser->listener.context, kind, text);
}

static bool append_once(int *list, int *count, int value)
{
	for (int i = 0; i < *count; i++)
		if (list[i] == value)
			return false;
	list[(*count)++] = value;
	return true;
}

int routes_match(parser_t *parser, const char *option, char *list, int *matches)
{
	const settings_t *settings = parser->settings;
	const char *pattern;
	int count = 0;

	while ((pattern = strsep(&list, "+"))) {
		bool found = false;

		if (!*pattern || strpbrk(pattern, ">= \t")) {
			parser_complain(parser, COMPLAINT_ERROR,
					"%s: '%s' is not a partition name",
					option, pattern);
			continue;
		}
		for (int i = 0; i < settings->partition_count; i++) {
			if (fnmatch(pattern, settings->partitions[i].name, 0))
				continue;
			append_once(matches, &count, i);
			found = true;
		}
		if (!found)
			parser_complain(
				parser, COMPLAINT_WARNING,
				"%s: no partition matches '%s'; skipped",
				option, pattern);
	}
	return count;
}

/* Each donor starts one receiver further on, so that all get asked first. */
static void connect_all(parser_t *parser, const int *donors, int donor_count,
			const int *receivers, int receiver_count)
{
	settings_t *settings = parser->settings;

	for (int i = 0; i < donor_count; i++) {
		partition_settings_t *donor = &settings->partitions[donors[i]];

		if (!donor->give)
			donor->give =
				calloc(settings->partition_count, sizeof(int));
		if (!donor->give) {
			parser_complain(parser, COMPLAINT_ERROR,
					"out of memory");
			return;
		}
		for (int j = 0; j < receiver_count; j++) {
			int to = receivers[(i + j) % receiver_count];

			if (to == donors[i] ||
			    !append_once(donor->give, &donor->give_count, to))
				continue;
			settings->partitions[to].take_count++;
			settings->route_count++;
		}
	}
}

static void add_group(parser_t *parser, char *group, int *scratch)
{
	int count;

	if (!strpbrk(group, "+*?[>")) {
		parser_complain(parser, COMPLAINT_ERROR,
				"spillway_groups: the group '%s' needs at "
				"least two partitions, joined by +",
				group);
		return;
	}
	count = routes_match(parser, "spillway_groups", group, scratch);
	connect_all(parser, scratch, count, scratch, count);
}

static void add_route(parser_t *parser, char *route, int *scratch)
{
	int *receivers = scratch + parser->settings->partition_count;
	char *from = strsep(&route, ">");
	int donor_count, receiver_count;

	if (!route) {
		parser_complain(parser, COMPLAINT_ERROR,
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

static void add_each(parser_t *parser, const char *text,
		     void (*add)(parser_t *, char *, int *))
{
	int *scratch =
		calloc(2 * parser->settings->partition_count + 1, sizeof(int));
	char *copy = strdup(text);

	if (scratch && copy) {
		for (char *rest = copy; rest;)
			add(parser, strsep(&rest, "/"), scratch);
	} else {
		parser_complain(parser, COMPLAINT_ERROR, "out of memory");
	}
	free(copy);
	free(scratch);
}

void routes_build(parser_t *parser)
{
	if (parser->settings->groups)
		add_each(parser, parser->settings->groups, add_group);
	if (parser->settings->routes)
		add_each(parser, parser->settings->routes, add_route);
}
