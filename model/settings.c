#include "model/settings.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "model/options.h"
#include "model/routes.h"
#include "model/slurm_words.h"

enum {
	MAX_PARAMS_LENGTH = 65536
};

static void *field_of(const option_t *option, void *record)
{
	return (char *) record + option->offset;
}

static void set_everywhere(settings_t *settings, const option_t *option,
			   const char *value)
{
	if (!option->per_partition) {
		option->type->parse(option, value, field_of(option, settings));
		return;
	}
	for (int i = 0; i < settings->partition_count; i++)
		option->type->parse(option, value,
				    field_of(option, &settings->partitions[i]));
}

static void set_in_scope(parser_t *parser, const option_t *option, char *scope,
			 const char *value)
{
	settings_t *settings = parser->settings;
	int *matches = calloc(settings->partition_count + 1, sizeof(int));
	int count;

	if (!matches) {
		parser_complain(parser, COMPLAINT_ERROR, "out of memory");
		return;
	}
	count = routes_match(parser, option->name, scope, matches);
	for (int i = 0; i < count; i++)
		option->type->parse(
			option, value,
			field_of(option, &settings->partitions[matches[i]]));
	free(matches);
}

/* Applies "name=value" or "name@scope=value". Returns the option, if known. */
static const option_t *assign(parser_t *parser, char *value)
{
	char *scope = strsep(&value, "=");
	const char *name = strsep(&scope, "@");
	const option_t *option = option_find(name);
	threshold_t trial; /* the largest kind of field */

	if (!option)
		parser_complain(parser, COMPLAINT_ERROR,
				"unknown option '%s'; the nearest is %s", name,
				option_nearest(name)->name);
	else if (!value || !option->type->parse(option, value, &trial))
		parser_complain(parser, COMPLAINT_ERROR,
				"%s: bad value '%s'; expected %s", option->name,
				value ? value : "",
				option->words ? option->words
					      : option->type->expects);
	else if (!scope)
		set_everywhere(parser->settings, option, value);
	else if (option->per_partition)
		set_in_scope(parser, option, scope, value);
	else
		parser_complain(parser, COMPLAINT_ERROR,
				"%s is for the whole cluster and takes no @%s",
				option->name, scope);
	return option;
}

static char *trim(char *text)
{
	size_t length = strlen(text);

	while (length && isspace((unsigned char) text[length - 1]))
		text[--length] = '\0';
	while (isspace((unsigned char) *text))
		text++;
	return text;
}

static bool is_ours(const char *item)
{
	/* Without the underscore, so that "spillway-t1" is not ignored. */
	return !strncasecmp(item, OPTION_PREFIX, strlen(OPTION_PREFIX) - 1);
}

/* An item of Slurm's may be one of ours that lost its way. */
static void check_foreign(parser_t *parser, const char *item,
			  const option_t *previous)
{
	if (strcasestr(item, OPTION_PREFIX))
		parser_complain(parser, COMPLAINT_ERROR,
				"'%s' hides a spillway_ option; options are "
				"separated by commas",
				item);
	else if (previous && previous->type->is_list && !strchr(item, '=') &&
		 !slurm_word_is_flag(item))
		parser_complain(parser, COMPLAINT_ERROR,
				"%s: '%s' after it is not an option; lists are "
				"joined by +",
				previous->name, item);
}

static void read_items(parser_t *parser, char *rest)
{
	const option_t *previous = NULL;

	while (rest) {
		char *item = trim(strsep(&rest, ","));
		const char *hidden;

		if (!*item)
			continue;
		if (!is_ours(item)) {
			check_foreign(parser, item, previous);
			previous = NULL;
			continue;
		}
		hidden = slurm_word_within(item);
		if (hidden)
			parser_complain(
				parser, COMPLAINT_ERROR,
				"'%s' would switch on Slurm's own option '%s'; "
				"for a partition, write a glob instead",
				item, hidden);
		previous = assign(parser, item);
	}
}

static settings_t *allocate(const char *params, const char *const *names,
			    int count)
{
	settings_t *settings = calloc(1, sizeof(*settings));
	bool whole;

	if (!settings)
		return NULL;
	settings->text = strdup(params);
	settings->partitions = calloc(count + 1, sizeof(*settings->partitions));
	whole = settings->text && settings->partitions;
	for (int i = 0; whole && i < count; i++) {
		settings->partitions[i].name = strdup(names[i]);
		whole = settings->partitions[settings->partition_count++].name;
	}
	if (whole)
		return settings;
	settings_free(settings);
	return NULL;
}

settings_t *settings_parse(const char *params, const char *const *names,
			   int count, listener_t listener)
{
	parser_t parser = { .listener = listener };

	if (params && strlen(params) > MAX_PARAMS_LENGTH) {
		parser_complain(&parser, COMPLAINT_ERROR,
				"the options are longer than %d characters",
				MAX_PARAMS_LENGTH);
		return NULL;
	}
	parser.settings = allocate(params ? params : "", names, count);
	if (!parser.settings) {
		parser_complain(&parser, COMPLAINT_ERROR, "out of memory");
		return NULL;
	}
	for (const option_t *option = option_table; option->name; option++)
		set_everywhere(parser.settings, option, option->fallback);
	read_items(&parser, parser.settings->text);
	routes_build(&parser);
	if (!parser.failed)
		return parser.settings;
	settings_free(parser.settings);
	return NULL;
}

void settings_free(settings_t *settings)
{
	if (!settings)
		return;
	for (int i = 0; i < settings->partition_count; i++) {
		free(settings->partitions[i].name);
		free(settings->partitions[i].give);
	}
	free(settings->partitions);
	free(settings->text);
	free(settings);
}

int settings_find(const settings_t *settings, const char *name)
{
	for (int i = 0; i < settings->partition_count; i++)
		if (!strcmp(settings->partitions[i].name, name))
			return i;
	return -1;
}

static double threshold_share(threshold_t threshold, double tuned, double cpus)
{
	switch (threshold.kind) {
	case THRESHOLD_SHARE:
		return threshold.value;
	case THRESHOLD_CPUS:
		return cpus > 0 ? threshold.value / cpus : 1;
	default:
		return tuned;
	}
}

knobs_t settings_knobs(const partition_settings_t *partition, knobs_t tuned,
		       double cpus)
{
	knobs_t knobs = {
		.t1 = threshold_share(partition->t1, tuned.t1, cpus),
		.t2 = threshold_share(partition->t2, tuned.t2, cpus),
		.neighbours = partition->neighbours == NEIGHBOURS_AUTO
				      ? tuned.neighbours
				      : partition->neighbours,
	};

	if (knobs.neighbours > partition->give_count)
		knobs.neighbours = partition->give_count;
	return knobs;
}

bool settings_list_has(const char *list, const char *name)
{
	if (!list || !name)
		return false;
	do {
		size_t length = strcspn(list, "+");

		if (!strncasecmp(list, name, length) && !name[length])
			return true;
		list += length;
	} while (*list++);
	return false;
}

bool settings_list_matches(const char *globs, const char *name)
{
	bool matches = false;

	if (!globs || !name)
		return false;
	do {
		size_t length = strcspn(globs, "+");
		char *glob = strndup(globs, length);

		/* Without memory, the safe answer is that the job stays. */
		matches = !glob || !fnmatch(glob, name, 0);
		free(glob);
		globs += length;
	} while (!matches && *globs++);
	return matches;
}
