#include "contrib/cli/solve/plot.h"

#include <gsl/gsl_sort.h>
#include <math.h>

#include "contrib/cli/chart.h"

enum {
	MOST_CURVES = 24
};

static bool can_be_x(field_t field)
{
	return field != FIELD_COUNT && field_is_parameter(field) &&
	       !fields[field].words;
}

static bool can_be_y(field_t field)
{
	return field != FIELD_COUNT && !field_is_parameter(field) &&
	       fields[field].role != ROLE_OF_PARTITION;
}

/* The number that has the most values; of equals, the last. */
static field_t widest_parameter(const sweep_t *sweep)
{
	field_t widest = FIELD_N;

	for (field_t field = 0; field < FIELD_COUNT; field++)
		if (can_be_x(field) &&
		    sweep_width(sweep, field) >= sweep_width(sweep, widest))
			widest = field;
	return widest;
}

/* Without balancing, thresholds change only who counts as donor or receiver. */
static char *curve_label(const plot_t *plot, const sweep_t *sweep,
			 const case_t *c)
{
	uint64_t hidden = field_bit(plot->x);

	if (c->whole.at[FIELD_SCHEME] == SCHEME_NONE) {
		hidden |= field_bit(FIELD_INITIATIVE) | field_bit(FIELD_V);
		if (plot->y != FIELD_P_RECEIVER && plot->y != FIELD_P_DONOR)
			hidden |= field_bit(FIELD_T1) | field_bit(FIELD_T2);
	}
	return sweep_label(sweep, c, hidden);
}

/* Returns the curves' labels. Optionally says which curve each case is on. */
static GPtrArray *list_curves(const plot_t *plot, const sweep_t *sweep,
			      guint *curve_of)
{
	GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < sweep->cases->len && labels->len <= MOST_CURVES;
	     i++) {
		g_autofree char *label =
			curve_label(plot, sweep, sweep_case(sweep, i));
		guint curve = labels->len;

		if (!g_ptr_array_find_with_equal_func(labels, label,
						      g_str_equal, &curve))
			g_ptr_array_add(labels, g_steal_pointer(&label));
		if (curve_of)
			curve_of[i] = curve;
	}
	return labels;
}

bool plot_plan(plot_t *plot, const sweep_t *sweep, const char *x, const char *y,
	       GError **error)
{
	g_autoptr(GPtrArray) labels = NULL;

	plot->x = x ? field_find(x) : widest_parameter(sweep);
	plot->y = y ? field_find(y) : FIELD_RESPONSE;
	if (!can_be_x(plot->x))
		return REFUSE(
			error,
			"--x must be n, c, v, t1, t2, omega or phi, not '%s'",
			x);
	if (!can_be_y(plot->y))
		return REFUSE(
			error,
			"--y must be a result such as wait or p_idle, not '%s'",
			y);
	if (fields[plot->y].role == ROLE_SIMULATED_RESULT &&
	    isnan(sweep_case(sweep, 0)->whole.at[FIELD_SIM_JOBS]))
		return REFUSE(error, "--y %s needs --simulate", y);
	if (fields[plot->y].role == ROLE_STATION_RESULT && sweep->partitions)
		return REFUSE(error,
			      "--y %s differs between unequal partitions", y);
	if (sweep_width(sweep, plot->x) < 2)
		return REFUSE(error, "--plot needs a list or a range of %s",
			      x ? x : "some number, as in --phi 0.1:0.9:0.1");
	labels = list_curves(plot, sweep, NULL);
	return labels->len <= MOST_CURVES ||
	       REFUSE(error, "--plot draws at most %d curves", MOST_CURVES);
}

/* The parameters that were given one value. */
static char *make_title(const sweep_t *sweep)
{
	GString *title = g_string_new("");

	for (field_t field = 0; field < FIELD_COUNT; field++) {
		const GArray *values = sweep->values[field];
		g_autofree char *label = NULL;

		if (!values || values->len > 1)
			continue;
		label = field_label(field, g_array_index(values, double, 0));
		g_string_append_printf(title, "%s%s", title->len ? ", " : "",
				       label);
	}
	return g_string_free(title, false);
}

static char *draw(const plot_t *plot, const sweep_t *sweep, GError **error)
{
	size_t count = sweep->cases->len, used = 0;
	guint *curve_of = g_new0(guint, count);
	g_autoptr(GPtrArray) labels = list_curves(plot, sweep, curve_of);
	double *x = g_new(double, 2 * count), *y = x + count;
	g_autofree char *title = make_title(sweep);
	g_autofree char *x_label = g_strdup_printf(
		"%s: %s", fields[plot->x].key, fields[plot->x].meaning);
	chart_series_t curves[MOST_CURVES];
	char *svg;

	for (guint curve = 0; curve < labels->len; curve++) {
		size_t first = used;

		for (size_t i = 0; i < count; i++) {
			const double *at = sweep_case(sweep, i)->whole.at;

			if (curve_of[i] != curve)
				continue;
			x[used] = at[plot->x];
			y[used++] = at[plot->y];
		}
		gsl_sort2(x + first, 1, y + first, 1, used - first);
		curves[curve] =
			(chart_series_t){ labels->pdata[curve], x + first,
					  y + first, used - first };
	}
	svg = chart_svg(&(chart_t){ .title = title,
				    .x_label = x_label,
				    .y_label = fields[plot->y].meaning,
				    .log_y = plot->log_y,
				    .series = curves,
				    .series_count = labels->len },
			error);
	g_free(x);
	g_free(curve_of);
	return svg;
}

bool plot_write(const plot_t *plot, const sweep_t *sweep, const char *path,
		GError **error)
{
	g_autofree char *svg = draw(plot, sweep, error);

	return svg && command_write_text(path, svg, error);
}
