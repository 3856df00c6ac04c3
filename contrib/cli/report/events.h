/* The moments at which runs begin to wait, start and end, in order. */
#ifndef SPILLWAY_REPORT_EVENTS_H
#define SPILLWAY_REPORT_EVENTS_H

#include <glib.h>
#include <stdint.h>

/* Whole seconds, so that sorting millions of them takes a few passes. */
typedef struct {
	uint32_t second; /* from an origin of the caller's */
	uint32_t run : 30, kind : 2;
} event_t;

/* A time before the origin counts as the origin. */
static inline event_t event_at(double time, double origin, uint32_t run,
			       unsigned kind)
{
	return (event_t){ (uint32_t) CLAMP(time - origin, 0, UINT32_MAX), run,
			  kind };
}

/* By second and then by kind. Events that are equal keep their order. */
void events_sort(GArray *events);

#endif
