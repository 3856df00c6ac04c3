#include "model/options.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "model/duration.h"
#include "model/number.h"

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

static const option_word_t *find_word(const option_t *option, const char *text,
				      size_t length)
{
	for (const option_word_t *word = option->words; word->text; word++)
		if (!strncasecmp(word->text, text, length) &&
		    !word->text[length])
			return word;
	return NULL;
}

static bool is_none(const char *text)
{
	return !strcasecmp(text, "none");
}

static bool parse_word(const option_t *option, const char *text, void *field)
{
	const option_word_t *word = find_word(option, text, strlen(text));

	if (word)
		*(int *) field = word->value;
	return word;
}

static bool parse_flags(const option_t *option, const char *text, void *field)
{
	int *flags = field;

	*flags = 0;
	if (is_none(text))
		return true;
	do {
		size_t length = strcspn(text, "+");
		const option_word_t *word = find_word(option, text, length);

		if (!word)
			return false;
		*flags |= word->value;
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

const option_type_t option_word = { parse_word, NULL, false };
const option_type_t option_flags = { parse_flags, NULL, true };
const option_type_t option_threshold = {
	parse_threshold, "auto, a percentage or a whole number of CPUs", false
};
const option_type_t option_neighbours = { parse_neighbours,
					  "auto, all or a number from 1",
					  false };
const option_type_t option_duration = { parse_time, TIME_FORMS, false };
const option_type_t option_period = { parse_period, TIME_FORMS ", from 1s",
				      false };
const option_type_t option_bound = { parse_time_or_none, "none or " TIME_FORMS,
				     false };
const option_type_t option_share = { parse_share, "a percentage up to 100%",
				     false };
const option_type_t option_graph = { parse_text, "partition names", true };
const option_type_t option_names = { parse_names, "names joined by +", true };
const option_type_t option_path = { parse_path, "an absolute path", false };

void option_describe(const option_t *option, char *text, size_t size)
{
	snprintf(text, size, "%s", option->words ? "" : option->type->expects);
	for (const option_word_t *word = option->words; word && word->text;
	     word++) {
		size_t used = strlen(text);

		snprintf(text + used, size - used, "%s%s", used ? "|" : "",
			 word->text);
	}
}

const option_t *option_find(const option_t *table, const char *name)
{
	for (const option_t *option = table; option->name; option++)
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

const option_t *option_nearest(const option_t *table, const char *name)
{
	const option_t *nearest = table;

	for (const option_t *option = table; option->name; option++)
		if (edit_distance(option->name, name) <
		    edit_distance(nearest->name, name))
			nearest = option;
	return nearest;
}
