/* Charts as SVG, drawn by gnuplot. Titles and labels are only ever text. */
#ifndef SPILLWAY_CHART_H
#define SPILLWAY_CHART_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
	CHART_LINES,
	CHART_STEPS, /* each y holds until the next x */
	CHART_BARS   /* a group of bars for each category */
} chart_kind_t;

typedef struct {
	const char *label; /* NULL leaves it out of the legend */
	const double *x;   /* unused for bars */
	const double *y;   /* a value that is not finite leaves a gap */
	size_t count;
} chart_series_t;

typedef struct {
	chart_kind_t kind;
	const char *title, *x_label, *y_label; /* each may be NULL */
	bool log_x, log_y;
	int width, height;	       /* in pixels; 0 for the default */
	const char *const *categories; /* for bars: one for each y */
	const chart_series_t *series;
	size_t series_count;
} chart_t;

/*
 * Returns an <svg> element, fit for a file of its own or for a page, or NULL
 * if gnuplot fails or no value can be drawn. Free with g_free().
 */
char *chart_svg(const chart_t *chart, GError **error);

#endif
