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
	char *stop;

	/* A job history has millions of these, and strtod() is slow. */
	for (*number = 0; *end >= '0' && *end <= '9'; end++)
		*number = 10 * *number + (*end - '0');
	if (end - text > MAX_DIGITS)
		return NULL;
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
