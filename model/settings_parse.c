/* The table of options, and how SchedulerParameters is read by it. */
#include "model/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "model/routes.h"
#include "model/settings_trace.h"
#include "model/slurm_words.h"

#define OPTION_PREFIX "spillway_"

enum {
	MAX_PARAMS_LENGTH = 65536
};

typedef struct {
	settings_t *settings;
	complaints_t complaints;
	route_parser_t routes;
	tracer_t tracer;
} parser_t;

static const option_word_t modes[] = {
	{ "on", MODE_ON },
	{ "observe", MODE_OBSERVE },
	{ "off", MODE_OFF },
	{ 0 },
};
static const option_word_t orders[] = {
	{ "short", ORDER_SHORT },
	{ "priority", ORDER_PRIORITY },
	{ 0 },
};
static const option_word_t offers[] = {
	{ "always", OFFER_ALWAYS },
	{ "arrival", OFFER_ARRIVAL },
	{ 0 },
};
static const option_word_t job_sets[] = {
	{ "all", JOBS_ALL },
	{ "unpinned", JOBS_UNPINNED },
	{ "opt-in", JOBS_OPT_IN },
	{ 0 },
};
const option_word_t settings_allowances[] = {
	{ "dearer", ALLOW_DEARER },
	{ "preemptible", ALLOW_PREEMPTIBLE },
	{ "power_up", ALLOW_POWER_UP },
	{ "preempt", ALLOW_PREEMPT },
	{ 0 },
};
static const option_word_t logs[] = {
	{ "moves", LOG_MOVES },
	{ "decisions", LOG_DECISIONS },
	{ 0 },
};

#define CLUSTER(field, fallback, type, words)                                  \
	{                                                                      \
		OPTION_PREFIX #field, fallback, &option_##type, words, false,  \
			offsetof(settings_t, field)                            \
	}
#define PARTITION(field, fallback, type, words)                                \
	{                                                                      \
		OPTION_PREFIX #field, fallback, &option_##type, words, true,   \
			offsetof(partition_settings_t, field)                  \
	}

static const option_t option_table[] = {
	CLUSTER(groups, "none", graph, NULL),
	CLUSTER(routes, "none", graph, NULL),
	CLUSTER(mode, "on", word, modes),
	PARTITION(t1, "auto", threshold, NULL),
	PARTITION(t2, "auto", threshold, NULL),
	PARTITION(neighbours, "auto", neighbours, NULL),
	PARTITION(owner_wait, "5m", duration, NULL),
	PARTITION(move_cost, "1m", duration, NULL),
	CLUSTER(tune_period, "60s", period, NULL),
	PARTITION(max_lend, "100%", share, NULL),
	PARTITION(max_guest_time, "none", bound, NULL),
	CLUSTER(order, "short", word, orders),
	PARTITION(offer, "always", word, offers),
	PARTITION(hysteresis, "0%", share, NULL),
	PARTITION(jobs, "all", word, job_sets),
	PARTITION(skip_users, "none", names, NULL),
	PARTITION(skip_accounts, "none", names, NULL),
	PARTITION(skip_qos, "none", names, NULL),
	PARTITION(skip_names, "nf-*", names, NULL),
	PARTITION(allow, "none", flags, settings_allowances),
	PARTITION(via, "none", names, NULL),
	PARTITION(patience, "none", bound, NULL),
	CLUSTER(log, "moves", word, logs),
	CLUSTER(metrics_file, "none", path, NULL),
	{ 0 },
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
		complaints_add(&parser->complaints, COMPLAINT_ERROR,
			       "out of memory");
		return;
	}
	count = routes_match(&parser->routes, option->name, scope, matches);
	for (int i = 0; i < count; i++)
		option->type->parse(
			option, value,
			field_of(option, &settings->partitions[matches[i]]));
	free(matches);
}

static void refuse_value(parser_t *parser, const option_t *option,
			 const char *value)
{
	char expected[128];

	option_describe(option, expected, sizeof(expected));
	complaints_add(&parser->complaints, COMPLAINT_ERROR,
		       "%s: bad value '%s'; expected %s", option->name, value,
		       expected);
}

static void apply(parser_t *parser, const option_t *option, char *scope,
		  const char *value)
{
	if (parser->tracer.see)
		parser->tracer.see(parser->tracer.context,
				   &(assignment_t){ option, scope, value });
	if (scope)
		set_in_scope(parser, option, scope, value);
	else
		set_everywhere(parser->settings, option, value);
}

/* Applies "name=value" or "name@scope=value". Returns the option, if known. */
static const option_t *assign(parser_t *parser, char *value)
{
	char *scope = strsep(&value, "=");
	const char *name = strsep(&scope, "@");
	const option_t *option = option_find(option_table, name);
	threshold_t trial; /* the largest kind of field */

	if (!option)
		complaints_add(&parser->complaints, COMPLAINT_ERROR,
			       "unknown option '%s'; the nearest is %s", name,
			       option_nearest(option_table, name)->name);
	else if (!value || !option->type->parse(option, value, &trial))
		refuse_value(parser, option, value ? value : "");
	else if (!scope || option->per_partition)
		apply(parser, option, scope, value);
	else
		complaints_add(&parser->complaints, COMPLAINT_ERROR,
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
		complaints_add(&parser->complaints, COMPLAINT_ERROR,
			       "'%s' hides a spillway_ option; options are "
			       "separated by commas",
			       item);
	else if (previous && previous->type->is_list && !strchr(item, '=') &&
		 !slurm_word_is_flag(item))
		complaints_add(&parser->complaints, COMPLAINT_ERROR,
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
			complaints_add(
				&parser->complaints, COMPLAINT_ERROR,
				"'%s' would switch on Slurm's own option '%s'; "
				"for a partition, write a glob instead",
				item, hidden);
		previous = assign(parser, item);
	}
}

static bool add_route(void *context, int from, int to)
{
	settings_t *settings = context;
	partition_settings_t *donor = &settings->partitions[from];

	if (settings_gives_to(donor, to))
		return true;
	if (!donor->give)
		donor->give = calloc(settings->partition_count, sizeof(int));
	if (!donor->give)
		return false;
	donor->give[donor->give_count++] = to;
	settings->partitions[to].take_count++;
	settings->route_count++;
	return true;
}

/* Partitions that were given one value share its text, and its warnings. */
static bool find_doors(parser_t *parser, int index, int *scratch)
{
	partition_settings_t *all = parser->settings->partitions;
	partition_settings_t *owner = &all[index], *first = all;
	const int *doors = owner->via ? scratch : &index;
	char *list;

	while (first->via != owner->via)
		first++;
	owner->door_count = 1;
	if (owner->via && first != owner) {
		doors = first->doors;
		owner->door_count = first->door_count;
	} else if (owner->via) {
		if (!(list = strdup(owner->via)))
			return false;
		owner->door_count = routes_match(&parser->routes,
						 "spillway_via", list, scratch);
		free(list);
	}
	owner->doors = calloc(owner->door_count + 1, sizeof(int));
	if (owner->doors)
		memcpy(owner->doors, doors, owner->door_count * sizeof(int));
	return owner->doors;
}

static void find_all_doors(parser_t *parser)
{
	int count = parser->settings->partition_count;
	int *scratch = calloc(count + 1, sizeof(int));
	bool whole = scratch;

	for (int i = 0; whole && i < count; i++)
		whole = find_doors(parser, i, scratch);
	if (!whole)
		complaints_add(&parser->complaints, COMPLAINT_ERROR,
			       "out of memory");
	free(scratch);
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
	return settings_parse_traced(params, names, count, listener,
				     (tracer_t){ 0 });
}

settings_t *settings_parse_traced(const char *params, const char *const *names,
				  int count, listener_t listener,
				  tracer_t tracer)
{
	parser_t parser = { .complaints.listener = listener, .tracer = tracer };

	if (params && strlen(params) > MAX_PARAMS_LENGTH) {
		complaints_add(&parser.complaints, COMPLAINT_ERROR,
			       "the options are longer than %d characters",
			       MAX_PARAMS_LENGTH);
		return NULL;
	}
	parser.settings = allocate(params ? params : "", names, count);
	if (!parser.settings) {
		complaints_add(&parser.complaints, COMPLAINT_ERROR,
			       "out of memory");
		return NULL;
	}
	for (const option_t *option = option_table; option->name; option++)
		set_everywhere(parser.settings, option, option->fallback);
	parser.routes = (route_parser_t){ names, count, &parser.complaints,
					  add_route, parser.settings };
	read_items(&parser, parser.settings->text);
	routes_parse(&parser.routes, parser.settings->groups,
		     parser.settings->routes);
	find_all_doors(&parser);
	if (!parser.complaints.has_error)
		return parser.settings;
	settings_free(parser.settings);
	return NULL;
}

const char *settings_mode_name(const settings_t *settings)
{
	const option_word_t *mode = modes;

	while (mode->text && mode->value != settings->mode)
		mode++;
	return mode->text;
}
