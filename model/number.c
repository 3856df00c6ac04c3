#include "model/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	MAX_DIGITS = 9
};

const char *number_scan(const char *text, double *number)
{
	const char *end = text;
	unsigned whole = 0;
	char *stop;

	/* A job history has millions of these, and strtod() is slow. */
	for (; *end >= '0' && *end <= '9'; end++)
		whole = 10 * whole + (*end - '0');
	if (end - text > MAX_DIGITS)
		return NULL;
	*number = whole;
	if (*end != '.')
		return end > text ? end : NULL;
	end += 1 + strspn(end + 1, "0123456789");
	*number = strtod(text, &stop);
	return stop == end ? end : NULL;
}

bool number_in_range(double number, number_range_t range)
{
	return number >= range.lowest && number <= range.highest &&
	       (!range.is_whole || number == floor(number));
}
