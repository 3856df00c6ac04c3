#include "model/duration.h"

#include <ctype.h>
#include <string.h>

#include "model/number.h"

enum {
	CLOCK_FIELDS = 3
};

/* Reads fields joined by colons, in base 60. Returns their number, or 0. */
static int read_fields(const char *text, double *sum)
{
	*sum = 0;
	for (int count = 1; count <= CLOCK_FIELDS; count++) {
		double field;

		text = number_scan(text, &field);
		if (!text)
			return 0;
		*sum = 60 * *sum + field;
		if (*text != ':')
			return *text ? 0 : count;
		text++;
	}
	return 0;
}

bool duration_parse_hours(const char *text, double *seconds)
{
	int count = read_fields(text, seconds);

	for (int i = count; i < CLOCK_FIELDS; i++)
		*seconds *= 60;
	return count > 0;
}

bool duration_parse_clock(const char *text, double *seconds)
{
	double first;
	const char *end = number_scan(text, &first);

	if (!end)
		return false;
	if (*end == ':')
		return read_fields(text, seconds);
	if (*end != '-' || !duration_parse_hours(end + 1, seconds))
		return false;
	*seconds += 86400 * first;
	return true;
}

bool duration_parse(const char *text, double *seconds)
{
	static const char units[] = "smhd";
	static const double lengths[] = { 1, 60, 3600, 86400 };
	const char *end, *unit;

	if (strchr(text, ':'))
		return duration_parse_clock(text, seconds);
	end = number_scan(text, seconds);
	if (!end)
		return false;
	if (!*end)
		return *seconds == 0;
	unit = strchr(units, tolower((unsigned char) *end));
	if (!unit || end[1])
		return false;
	*seconds *= lengths[unit - units];
	return true;
}
