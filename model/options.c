#include "model/options.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "model/duration.h"
#include "model/number.h"
#include "model/settings.h"

enum {
	MAX_NAME = 64
};

static bool read_count(const char *text, double *count)
{
	const char *end = number_scan(text, count);

	return end && !*end &&
	       number_in_range(*count, (number_range_t){ 1, INFINITY, true });
}

static bool read_percent(const char *text, double *share)
{
	const char *end = number_scan(text, share);

	*share /= 100;
	return end && !strcmp(end, "%");
}

static int word_index(const char *words, const char *word, size_t length)
{
	for (int index = 0; *words; index++) {
		size_t span = strcspn(words, "|");

		if (span == length && !strncasecmp(words, word, length))
			return index;
		words += span + (words[span] == '|');
	}
	return -1;
}

static bool is_none(const char *text)
{
	return !strcasecmp(text, "none");
}

static bool parse_word(const option_t *option, const char *text, void *field)
{
	*(int *) field = word_index(option->words, text, strlen(text));
	return *(int *) field >= 0;
}

static bool parse_flags(const option_t *option, const char *text, void *field)
{
	int *flags = field;

	*flags = 0;
	if (is_none(text))
		return true;
	do {
		size_t length = strcspn(text, "+");
		int index = word_index(option->words, text, length);

		if (index < 0)
			return false;
		*flags |= 1 << index;
		text += length;
	} while (*text++);
	return true;
}

#define PARSER(name)                                                           \
	static bool name(const option_t *option __attribute__((unused)),       \
			 const char *text, void *field)

PARSER(parse_threshold)
{
	threshold_t *threshold = field;

	*threshold = (threshold_t){ THRESHOLD_AUTO, 0 };
	if (!strcasecmp(text, "auto"))
		return true;
	threshold->kind = THRESHOLD_SHARE;
	if (read_percent(text, &threshold->value))
		return true;
	threshold->kind = THRESHOLD_CPUS;
	return read_count(text, &threshold->value);
}

PARSER(parse_neighbours)
{
	double count;

	if (!strcasecmp(text, "auto"))
		*(int *) field = NEIGHBOURS_AUTO;
	else if (!strcasecmp(text, "all"))
		*(int *) field = NEIGHBOURS_ALL;
	else if (read_count(text, &count))
		*(int *) field = (int) count;
	else
		return false;
	return true;
}

PARSER(parse_time)
{
	return duration_parse(text, field);
}

PARSER(parse_period)
{
	return duration_parse(text, field) && *(double *) field >= 1;
}

PARSER(parse_time_or_none)
{
	*(double *) field = INFINITY;
	return is_none(text) || duration_parse(text, field);
}

PARSER(parse_share)
{
	return read_percent(text, field) && *(double *) field <= 1;
}

/* routes.c reads the text, once the last assignment is known. */
PARSER(parse_text)
{
	*(const char **) field = is_none(text) ? NULL : text;
	return *text;
}

PARSER(parse_names)
{
	return parse_text(option, text, field) && *text != '+' &&
	       text[strlen(text) - 1] != '+' && !strstr(text, "++") &&
	       !strpbrk(text, " \t");
}

PARSER(parse_path)
{
	return parse_text(option, text, field) &&
	       (is_none(text) || *text == '/');
}

#define TIME_FORMS "a time such as 90s, 5m, 2h, 1d or 1:30:00"

static const option_type_t word = { parse_word, NULL, false };
static const option_type_t flags = { parse_flags, NULL, true };
static const option_type_t threshold = {
	parse_threshold, "auto, a percentage or a whole number of CPUs", false
};
static const option_type_t neighbours = { parse_neighbours,
					  "auto, all or a number from 1",
					  false };
static const option_type_t duration = { parse_time, TIME_FORMS, false };
static const option_type_t period = { parse_period, TIME_FORMS ", from 1s",
				      false };
static const option_type_t bound = { parse_time_or_none, "none or " TIME_FORMS,
				     false };
static const option_type_t share = { parse_share, "a percentage up to 100%",
				     false };
static const option_type_t graph = { parse_text, "partition names", true };
static const option_type_t names = { parse_names, "names joined by +", true };
static const option_type_t path = { parse_path, "an absolute path", false };

#define CLUSTER(field, fallback, type, words)                                  \
	{                                                                      \
		OPTION_PREFIX #field, fallback, &(type), words, false,         \
			offsetof(settings_t, field)                            \
	}
#define PARTITION(field, fallback, type, words)                                \
	{                                                                      \
		OPTION_PREFIX #field, fallback, &(type), words, true,          \
			offsetof(partition_settings_t, field)                  \
	}

const option_t option_table[] = {
	CLUSTER(groups, "none", graph, NULL),
	CLUSTER(routes, "none", graph, NULL),
	CLUSTER(mode, "on", word, "on|observe|off"),
	PARTITION(t1, "auto", threshold, NULL),
	PARTITION(t2, "auto", threshold, NULL),
	PARTITION(neighbours, "auto", neighbours, NULL),
	PARTITION(owner_wait, "5m", duration, NULL),
	PARTITION(move_cost, "1m", duration, NULL),
	CLUSTER(tune_period, "60s", period, NULL),
	PARTITION(max_lend, "100%", share, NULL),
	PARTITION(max_guest_time, "none", bound, NULL),
	CLUSTER(order, "short", word, "short|priority"),
	PARTITION(offer, "always", word, "always|arrival"),
	PARTITION(hysteresis, "0%", share, NULL),
	PARTITION(jobs, "all", word, "all|unpinned|opt-in"),
	PARTITION(skip_users, "none", names, NULL),
	PARTITION(skip_accounts, "none", names, NULL),
	PARTITION(skip_qos, "none", names, NULL),
	PARTITION(skip_names, "nf-*", names, NULL),
	PARTITION(allow, "none", flags, "dearer|preemptible|power_up"),
	CLUSTER(log, "moves", word, "moves|decisions"),
	CLUSTER(metrics_file, "none", path, NULL),
	{ 0 },
};

const option_t *option_find(const char *name)
{
	for (const option_t *option = option_table; option->name; option++)
		if (!strcasecmp(option->name, name))
			return option;
	return NULL;
}

/* Levenshtein's, over the first MAX_NAME characters of typed. */
static int edit_distance(const char *known, const char *typed)
{
	int length = (int) strnlen(typed, MAX_NAME);
	int row[MAX_NAME + 1];

	for (int j = 0; j <= MAX_NAME; j++)
		row[j] = j;
	for (; *known; known++) {
		int diagonal = row[0]++;

		for (int j = 1; j <= length; j++) {
			int best = diagonal +
				   (*known !=
				    tolower((unsigned char) typed[j - 1]));

			diagonal = row[j];
			if (row[j] + 1 < best)
				best = row[j] + 1;
			row[j] = row[j - 1] + 1 < best ? row[j - 1] + 1 : best;
		}
	}
	return row[length];
}

const option_t *option_nearest(const char *name)
{
	const option_t *nearest = option_table;

	for (const option_t *option = option_table; option->name; option++)
		if (edit_distance(option->name, name) <
		    edit_distance(nearest->name, name))
			nearest = option;
	return nearest;
}
