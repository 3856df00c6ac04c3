#include "contrib/cli/report/slurm_time.h"

#include <string.h>

#define RELATIVE                                                               \
	"^now(?:\\s*(?<sign>[+-])\\s*(?<count>\\d{1,9})\\s*"                   \
	"(?:(?<unit>second|minute|hour|day|week)s?)?)?$"
#define CLOCK                                                                  \
	"(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d))?"            \
	"\\s*(?<half>am|pm)?|"                                                 \
	"(?<named>midnight|elevenses|noon|fika|teatime)"
#define DATE                                                                   \
	"(?<year>\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d?)|"                    \
	"(?<month>\\d\\d?+)[./]?(?<day>\\d\\d?+)(?:[./]?(?<year>\\d\\d))?|"    \
	"(?<word>today|tomorrow)"
#define ABSOLUTE                                                               \
	"^(?:(?:" DATE ")(?:[-t ]*(?:" CLOCK "))?|"                            \
	"(?:" CLOCK ")(?:[- ]+(?:" DATE "))?)$"

typedef struct {
	const char *word;
	int value;
} meaning_t;

static const meaning_t meanings[] = {
	{ "second", 1 },     { "minute", 60 },	 { "hour", 3600 },
	{ "day", 86400 },    { "week", 604800 }, { "midnight", 0 },
	{ "elevenses", 11 }, { "noon", 12 },	 { "fika", 15 },
	{ "teatime", 16 },   { "today", 0 },	 { "tomorrow", 1 },
	{ "am", 0 },	     { "pm", 12 },	 { "+", 1 },
	{ "-", -1 },
};

static GMatchInfo *match(const char *pattern, const char *text)
{
	g_autoptr(GRegex) regex =
		g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DUPNAMES, 0, NULL);
	g_autoptr(GMatchInfo) found = NULL;

	return g_regex_match(regex, text, 0, &found) ? g_steal_pointer(&found)
						     : NULL;
}

/* The number that a part of the match is or stands for. */
static int part(const GMatchInfo *found, const char *name, int otherwise)
{
	g_autofree char *text = g_match_info_fetch_named(found, name);

	if (!text || !*text)
		return otherwise;
	for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
		if (g_str_equal(text, meanings[i].word))
			return meanings[i].value;
	return (int) g_ascii_strtoll(text, NULL, 10);
}

static int year_of(const GMatchInfo *found, GDateTime *today, int month)
{
	int year = part(found, "year", -1);

	if (year >= 0)
		return year < 100 ? 2000 + year : year;
	return g_date_time_get_year(today) -
	       (month > g_date_time_get_month(today));
}

/* Past 23 for an hour such as 13PM. */
static int hour_of(const GMatchInfo *found)
{
	int hour = part(found, "hour", part(found, "named", 0));
	int half = part(found, "half", -1);

	if (half < 0)
		return hour;
	return hour > 12 ? 24 : hour % 12 + half;
}

static bool read_absolute(const GMatchInfo *found, GDateTime *now,
			  double *seconds)
{
	g_autoptr(GDateTime) today =
		g_date_time_add_days(now, part(found, "word", 0));
	int month = part(found, "month", g_date_time_get_month(today));
	g_autoptr(GDateTime) time = g_date_time_new(
		g_date_time_get_timezone(now), year_of(found, today, month),
		month, part(found, "day", g_date_time_get_day_of_month(today)),
		hour_of(found), part(found, "minute", 0),
		part(found, "second", 0));

	if (time)
		*seconds = g_date_time_to_unix(time);
	return time;
}

bool slurm_time_parse(const char *text, GDateTime *now, double *seconds)
{
	g_autofree char *lower = g_strstrip(g_ascii_strdown(text, -1));
	g_autoptr(GMatchInfo) relative = match(RELATIVE, lower);
	g_autoptr(GMatchInfo) absolute = match(ABSOLUTE, lower);
	guint64 stamp;

	if (relative) {
		*seconds = g_date_time_to_unix(now) +
			   (double) part(relative, "sign", 0) *
				   part(relative, "count", 0) *
				   part(relative, "unit", 1);
		return true;
	}
	if (!g_str_has_prefix(lower, "uts"))
		return absolute && read_absolute(absolute, now, seconds);
	if (!g_ascii_string_to_unsigned(lower + strlen("uts"), 10, 0,
					G_MAXUINT32, &stamp, NULL))
		return false;
	*seconds = stamp;
	return true;
}

char *slurm_time_format(double seconds)
{
	g_autoptr(GDateTime) date =
		g_date_time_new_from_unix_local((gint64) seconds);

	return date ? g_date_time_format(date, "%FT%T") : g_strdup("-");
}
