#include "contrib/cli/chart.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "contrib/cli/command.h"
#include "contrib/cli/table.h"

enum {
	DEFAULT_WIDTH = 880,
	DEFAULT_HEIGHT = 400,
	UPRIGHT_CATEGORIES = 8
};

/* Okabe and Ito's palette, which colour-blind readers can tell apart. */
static const char *const colours[] = { "0072b2", "e69f00", "009e73", "d55e00",
				       "cc79a7", "56b4e9", "555555", "b8a800" };

/*
 * Octal escapes keep every byte from gnuplot's parser, which would run a
 * command in backquotes. Its SVG driver passes "&#" on as markup, so a word
 * joiner follows each ampersand. A tic's label is also a format.
 */
static void append_quoted(GString *script, const char *text, bool is_format)
{
	g_autofree char *harmless = table_harmless(text ? text : "");
	g_autoptr(GString) plain = g_string_new(harmless);

	g_string_replace(plain, "&", "&\u2060", 0);
	g_string_replace(plain, "]]", "]\u2060]\u2060", 0);
	if (is_format)
		g_string_replace(plain, "%", "%%", 0);
	g_string_append_c(script, '"');
	for (size_t i = 0; i < plain->len; i++)
		g_string_append_printf(script, "\\%03o",
				       (unsigned char) plain->str[i]);
	g_string_append_c(script, '"');
}

static void set_text(GString *script, const char *what, const char *text)
{
	g_string_append_printf(script, "set %s ", what);
	append_quoted(script, text, false);
	g_string_append_c(script, '\n');
}

static void set_categories(GString *script, const chart_t *chart)
{
	size_t count = chart->series[0].count;

	g_string_append_printf(
		script, "set xrange [-0.6:%zu-0.4]\nset xtics scale 0 %s (",
		count, count > UPRIGHT_CATEGORIES ? "rotate by 40 right" : "");
	for (size_t i = 0; i < count; i++) {
		append_quoted(script, chart->categories[i], true);
		g_string_append_printf(script, " %zu%s", i,
				       i + 1 < count ? "," : ")\n");
	}
	g_string_append_printf(script,
			       "set style fill solid noborder\n"
			       "set boxwidth 0.74/%zu absolute\n",
			       chart->series_count);
}

static void set_frame(GString *script, const chart_t *chart)
{
	g_string_append_printf(
		script,
		"set encoding utf8\n"
		"set terminal svg size %d,%d noenhanced font 'sans-serif,13' "
		"background 'white'\n"
		"set border 3 linecolor '#888888'\n"
		"set tics nomirror out textcolor '#333333'\n"
		"set grid ytics linetype 1 linecolor '#e4e4e4'\n"
		"set key outside right top Left reverse samplen 2\n"
		"set autoscale xfix\n",
		chart->width ? chart->width : DEFAULT_WIDTH,
		chart->height ? chart->height : DEFAULT_HEIGHT);
	set_text(script, "title", chart->title);
	set_text(script, "xlabel", chart->x_label);
	set_text(script, "ylabel", chart->y_label);
	if (chart->log_x)
		g_string_append(script, "set logscale x\n");
	if (chart->log_y)
		g_string_append(script, "set logscale y\n");
	if (chart->kind == CHART_BARS)
		set_categories(script, chart);
}

static void append_plot(GString *script, const chart_t *chart)
{
	for (size_t i = 0; i < chart->series_count; i++) {
		const char *style = chart->series[i].count == 1
					    ? "points pointtype 7"
				    : chart->kind == CHART_STEPS ? "steps"
								 : "lines";

		g_string_append_printf(script,
				       "%s '-' with %s linewidth 1.8 dashtype "
				       "%zu linecolor '#%s' title ",
				       i ? "," : "plot",
				       chart->kind == CHART_BARS ? "boxes"
								 : style,
				       1 + i / G_N_ELEMENTS(colours),
				       colours[i % G_N_ELEMENTS(colours)]);
		append_quoted(script, chart->series[i].label, false);
	}
	g_string_append_c(script, '\n');
}

/* Widens low and high to hold the values that can be drawn. */
static void append_points(GString *data, const chart_t *chart, size_t index,
			  double *low, double *high)
{
	const chart_series_t *series = &chart->series[index];
	double shift = 0.8 * ((index + 0.5) / chart->series_count - 0.5);

	for (size_t i = 0; i < series->count; i++) {
		double x = chart->kind == CHART_BARS ? i + shift : series->x[i];
		double y = series->y[i];

		if (!isfinite(x) || !isfinite(y) || (chart->log_x && x <= 0) ||
		    (chart->log_y && y <= 0)) {
			g_string_append_c(data, '\n');
			continue;
		}
		g_string_append_printf(data, "%.10g %.10g\n", x, y);
		*low = fmin(*low, y);
		*high = fmax(*high, y);
	}
	g_string_append(data, "e\n");
}

static char *run_gnuplot(const GString *script, GError **error)
{
	g_autofree char *path = NULL, *output = NULL, *complaint = NULL;
	int fd = g_file_open_tmp("spillway-XXXXXX.gp", &path, error), status;
	char *argv[] = { "gnuplot", "--default-settings", path, NULL };
	bool ran;

	if (fd < 0)
		return NULL;
	ran = g_close(fd, error) &&
	      g_file_set_contents_full(path, script->str, script->len,
				       G_FILE_SET_CONTENTS_NONE, 0600, error) &&
	      g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
			   &output, &complaint, &status, error);
	g_unlink(path);
	if (!ran)
		return NULL;
	if (status || !strstr(output, "<svg")) {
		g_set_error(error, COMMAND_ERROR, 0, "gnuplot failed: %s",
			    g_strstrip(complaint));
		return NULL;
	}
	return g_strdup(strstr(output, "<svg"));
}

char *chart_svg(const chart_t *chart, GError **error)
{
	g_autoptr(GString) script = g_string_new("");
	g_autoptr(GString) data = g_string_new("");
	double low = INFINITY, high = -INFINITY;

	for (size_t i = 0; i < chart->series_count; i++)
		append_points(data, chart, i, &low, &high);
	if (low > high) {
		g_set_error(error, COMMAND_ERROR, 0,
			    "the chart has no value that can be drawn");
		return NULL;
	}
	set_frame(script, chart);
	if (!chart->log_y && low >= 0)
		g_string_append_printf(script, "set yrange [0:%.10g]\n",
				       high > 0 ? 1.05 * high : 1);
	append_plot(script, chart);
	g_string_append(script, data->str);
	return run_gnuplot(script, error);
}
