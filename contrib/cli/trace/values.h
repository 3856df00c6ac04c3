/* Numbers, lengths of time and dates as Slurm and data frames write them. */
#ifndef SPILLWAY_TRACE_VALUES_H
#define SPILLWAY_TRACE_VALUES_H

#include <glib.h>
#include <stdbool.h>

enum {
	CALENDAR_HOURS = 1024,
	LONGEST_DATE = 47
};

/* Remembers when recent hours began, since a time zone is slow to apply. */
typedef struct {
	GTimeZone *zone; /* of dates that name none */
	struct calendar_hour {
		char text[LONGEST_DATE + 1];
		double start;
	} hours[CALENDAR_HOURS];
} calendar_t;

calendar_t *calendar_new(void);
void calendar_free(calendar_t *calendar);

/* Whether text is empty or a word for "none", such as Unknown or NULL. */
bool value_is_missing(const char *text);

/* Returns where a finite number at the start of text ends, or NULL. */
const char *value_scan_number(const char *text, double *number);

/* These return false unless the whole text is one value. */
bool value_number(const char *text, double *number);

/* "[D-]HH:MM:SS", "MM:SS", "2 days 03:00:00", or a number of units. */
bool value_duration(const char *text, double unit, double *seconds);

/* ISO 8601 with a T or a space, or seconds since 1970. */
bool value_time(calendar_t *calendar, const char *text, double *seconds);

#endif
