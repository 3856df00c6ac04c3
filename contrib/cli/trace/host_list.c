#include "contrib/cli/trace/host_list.h"

#include <glib.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define SEPARATORS ", "

enum {
	MOST_DIGITS = 18
};

typedef struct {
	uint64_t first, last;
	int width; /* to which zeros pad a number */
	int most_digits;
	const char *end; /* at a ',' or the ']' */
} range_t;

/* A pair of brackets, while its numbers are counted through. */
typedef struct {
	range_t rest;
	size_t place; /* of its number in the name */
	const char *after;
} counter_t;

/* Returns how many digits it has, or 0 if it is no number. */
static int scan_number(const char *text, uint64_t *number)
{
	int digits = 0;

	for (*number = 0; g_ascii_isdigit(text[digits]); digits++) {
		if (digits == MOST_DIGITS)
			return 0;
		*number = 10 * *number + (text[digits] - '0');
	}
	return digits;
}

static bool scan_range(const char *text, range_t *range)
{
	int digits = range->width = scan_number(text, &range->first);

	range->last = range->first;
	if (digits && text[digits] == '-') {
		text += digits + 1;
		digits = scan_number(text, &range->last);
	}
	range->most_digits = MAX(range->width, digits);
	range->end = text + digits;
	return digits && range->first <= range->last &&
	       (*range->end == ',' || *range->end == ']');
}

/* These two move text past what they count, and return 0 if it is faulty. */
static uint64_t count_bracket(const char **text, size_t *name_length)
{
	uint64_t count = 0;
	int most_digits = 0;
	range_t range = { .end = *text };

	do {
		if (!scan_range(range.end + 1, &range))
			return 0;
		count += range.last - range.first + 1;
		if (count > HOST_LIST_MOST_HOSTS)
			return 0;
		most_digits = MAX(most_digits, range.most_digits);
	} while (*range.end == ',');
	*text = range.end + 1;
	*name_length += most_digits;
	return count;
}

static uint64_t count_pattern(const char **text)
{
	uint64_t count = 1;
	size_t name_length = 0;

	while (count && count <= HOST_LIST_MOST_HOSTS) {
		size_t letters = strcspn(*text, "[]" SEPARATORS);

		*text += letters;
		name_length += letters;
		if (**text == ']' || name_length > HOST_LIST_LONGEST_NAME)
			return 0;
		if (**text != '[')
			return count;
		count *= count_bracket(text, &name_length);
	}
	return 0;
}

uint32_t host_list_count(const char *text)
{
	uint64_t total = 0;

	while (*(text += strspn(text, SEPARATORS))) {
		uint64_t count = count_pattern(&text);

		total += count;
		if (!count || total > HOST_LIST_MOST_HOSTS)
			return 0;
	}
	return total;
}

static bool advance(range_t *rest)
{
	return rest->first++ < rest->last ||
	       (*rest->end == ',' && scan_range(rest->end + 1, rest));
}

/* The last brackets turn fastest. Returns where the pattern ends. */
static const char *expand_pattern(const char *text, host_visitor_t *visit,
				  void *context)
{
	char name[HOST_LIST_LONGEST_NAME + 1];
	counter_t counters[HOST_LIST_LONGEST_NAME], *counter;
	size_t open = 0, length = 0;

	for (;; text = counter->after) {
		while (*text && !strchr("[" SEPARATORS, *text))
			name[length++] = *text++;
		name[length] = '\0';
		if (*text == '[') {
			counters[open] =
				(counter_t){ .place = length,
					     .after = strchr(text, ']') + 1 };
			scan_range(text + 1, &counters[open++].rest);
		} else {
			visit(name, context);
			while (open && !advance(&counters[open - 1].rest))
				open--;
		}
		if (!open)
			return text;
		counter = &counters[open - 1];
		length = counter->place;
		length += snprintf(name + length, sizeof(name) - length,
				   "%0*" PRIu64, counter->rest.width,
				   counter->rest.first);
	}
}

void host_list_expand(const char *text, host_visitor_t *visit, void *context)
{
	while (*(text += strspn(text, SEPARATORS)))
		text = expand_pattern(text, visit, context);
}
