#include "tests/unit/unit.h"

#include <string.h>

#include "contrib/cli/chart.h"

static const double x[] = { 1, 2, 3 }, y[] = { 4, NAN, 6 };

static void collect(GMarkupParseContext *context G_GNUC_UNUSED,
		    const char *text, gsize size, void *words,
		    GError **error G_GNUC_UNUSED)
{
	g_string_append_len(words, text, size);
}

/* Checks that the chart is well-formed XML, and counts label in its text. */
static int count_shown(const chart_t *chart, const char *label)
{
	static const GMarkupParser parser = { .text = collect };
	g_autoptr(GString) words = g_string_new("");
	g_autoptr(GMarkupParseContext) context =
		g_markup_parse_context_new(&parser, 0, words, NULL);
	g_autoptr(GError) error = NULL;
	g_autofree char *svg = chart_svg(chart, &error);

	if (!svg || !g_markup_parse_context_parse(context, svg, -1, &error) ||
	    !g_markup_parse_context_end_parse(context, &error))
		fail_msg("%s", error->message);
	g_string_replace(words, "\u2060", "", 0);
	return (int) g_string_replace(words, label, "", 0);
}

static void shows_labels_as_written(void **state G_GNUC_UNUSED)
{
	static const char *const labels[] = {
		"`echo a`", "<b>R&D</b>", "&#x41;", "a_b^c{d}@e", "\"it's\"",
		"5%s 9%",   "a\\nb",	  "Größe",  "]]>",	  "\\U+221E",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
		const char *categories[] = { labels[i], "b", "c" };
		chart_series_t series = { labels[i], x, y, 3 };
		chart_t chart = { .kind = CHART_BARS,
				  .title = labels[i],
				  .y_label = labels[i],
				  .categories = categories,
				  .series = &series,
				  .series_count = 1 };

		if (count_shown(&chart, labels[i]) < 4)
			fail_msg("%s was changed", labels[i]);
	}
}

static void draws_few_points_and_empty_series(void **state G_GNUC_UNUSED)
{
	chart_series_t series[] = { { "single", x, y, 1 },
				    { "empty", x, y + 1, 1 } };
	chart_t chart = { .series = series, .series_count = 2 };

	assert_true(count_shown(&chart, "single"));
	chart.log_x = chart.log_y = true;
	assert_true(count_shown(&chart, "single"));
}

static void refuses_a_chart_of_nothing(void **state G_GNUC_UNUSED)
{
	chart_series_t series = { "empty", x, y + 1, 1 };
	chart_t chart = { .series = &series, .series_count = 1 };
	g_autoptr(GError) error = NULL;

	assert_null(chart_svg(&chart, &error));
	assert_non_null(strstr(error->message, "no value"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(shows_labels_as_written),
		cmocka_unit_test(draws_few_points_and_empty_series),
		cmocka_unit_test(refuses_a_chart_of_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
