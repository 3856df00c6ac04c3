#include "contrib/cli/trace/values.h"

#include <math.h>
#include <string.h>

#include "model/duration.h"

/* Offsets in "2024-05-16T08:30:00". */
enum {
	AT_MONTH = 5,
	AT_DAY = 8,
	AT_HOUR = 11,
	AT_MINUTE = 14,
	AT_SECOND = 17
};

calendar_t *calendar_new(void)
{
	calendar_t *calendar = g_new0(calendar_t, 1);

	calendar->zone = g_time_zone_new_local();
	return calendar;
}

void calendar_free(calendar_t *calendar)
{
	g_time_zone_unref(calendar->zone);
	g_free(calendar);
}

bool value_is_missing(const char *text)
{
	static const char *const words[] = {
		"",	   "Unknown",
		"None",	   "None assigned",
		"INVALID", "N/A",
		"NA",	   "NaN",
		"NaT",	   "NULL",
		"\\N",	   "(null)",
		"-",	   "Partition_Limit",
	};

	if (g_ascii_isdigit(*text))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if ((*text | ' ') == (*words[i] | ' ') &&
		    !g_ascii_strcasecmp(text, words[i]))
			return true;
	return false;
}

/* Nearly all numbers are small integers, for which strtod() is slow. */
const char *value_scan_number(const char *text, double *number)
{
	const char *digits = text + (*text == '-'), *end = digits;
	int64_t whole = 0;
	char *stop;

	while (*end >= '0' && *end <= '9' && end - digits < 15)
		whole = 10 * whole + (*end++ - '0');
	*number = digits > text ? -whole : whole;
	if (end > digits && *end != '.' && !g_ascii_isalnum(*end))
		return end;
	*number = g_ascii_strtod(text, &stop);
	return stop > text && isfinite(*number) ? stop : NULL;
}

bool value_number(const char *text, double *number)
{
	const char *end = value_scan_number(text, number);

	return end && !*end;
}

/* Returns what follows " days " or " day, ", or else NULL. */
static const char *after_days(const char *text)
{
	if (!g_str_has_prefix(text, " day"))
		return NULL;
	text += strlen(" day");
	return text + strspn(text, "s, ");
}

bool value_duration(const char *text, double unit, double *seconds)
{
	double first;
	const char *end, *hours;

	if (duration_parse_clock(text, seconds))
		return true;
	end = value_scan_number(text, &first);
	if (!end)
		return false;
	*seconds = first * unit;
	if (!*end)
		return true;
	hours = after_days(end);
	if (!hours || first < 0 || !duration_parse_hours(hours, seconds))
		return false;
	*seconds += 86400 * first;
	return true;
}

/* Reads two digits below 60 and puts zeros in their place. */
static bool take_sixtieths(char *digits, int *value)
{
	if (digits[0] < '0' || digits[0] > '5' || !g_ascii_isdigit(digits[1]))
		return false;
	*value = 10 * (digits[0] - '0') + (digits[1] - '0');
	digits[0] = digits[1] = '0';
	return true;
}

static bool parse_hour(GTimeZone *zone, const char *text, double *start)
{
	g_autoptr(GString) iso = g_string_new(text);
	g_autoptr(GDateTime) time = NULL;

	iso->str[AT_MONTH - 1] = iso->str[AT_DAY - 1] = '-';
	if (text[AT_SECOND - 1] != ':')
		g_string_insert(iso, AT_SECOND - 1, ":00");
	g_string_replace(iso, " UTC", "Z", 1);
	g_string_replace(iso, " +", "+", 1);
	g_string_replace(iso, " -", "-", 1);
	time = g_date_time_new_from_iso8601(iso->str, zone);
	if (time)
		*start = g_date_time_to_unix(time) +
			 1e-6 * g_date_time_get_microsecond(time);
	return time;
}

static unsigned two_digits(const char *text)
{
	return 10 * (text[0] & 0xfU) + (text[1] & 0xfU);
}

/* Hours that are near in time never share a slot. */
static unsigned slot_of_hour(const char *text)
{
	unsigned day =
		31 * two_digits(text + AT_MONTH) + two_digits(text + AT_DAY);

	return (24 * day + two_digits(text + AT_HOUR)) % CALENDAR_HOURS;
}

bool value_time(calendar_t *calendar, const char *text, double *seconds)
{
	char hour[LONGEST_DATE + 1];
	size_t length = strlen(text);
	struct calendar_hour *known;
	int minute, second = 0;

	if (length < AT_SECOND - 1 || text[AT_MINUTE - 1] != ':')
		return value_number(text, seconds);
	if (length > LONGEST_DATE)
		return false;
	memcpy(hour, text, length + 1);
	if (!take_sixtieths(hour + AT_MINUTE, &minute) ||
	    (hour[AT_SECOND - 1] == ':' &&
	     !take_sixtieths(hour + AT_SECOND, &second)))
		return false;
	known = &calendar->hours[slot_of_hour(hour)];
	if (strcmp(known->text, hour) != 0) {
		if (!parse_hour(calendar->zone, hour, &known->start))
			return false;
		memcpy(known->text, hour, length + 1);
	}
	*seconds = known->start + 60 * minute + second;
	return true;
}
