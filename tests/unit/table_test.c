#include "tests/unit/unit.h"

#include "contrib/cli/table.h"

static const table_column_t columns[] = {
	{ "name", "NAME", COLUMN_TEXT },
	{ "wait", "WAIT", COLUMN_DURATION },
	{ "share", NULL, COLUMN_SHARE },
};

static void assert_prints(const char *name, table_format_t format, bool header,
			  const char *want)
{
	g_autoptr(table_t) table = table_new(columns, G_N_ELEMENTS(columns));
	g_autofree char *got = NULL;
	size_t size;
	FILE *out = open_memstream(&got, &size);

	table_add_text(table, name);
	table_add_number(table, 3725.5);
	table_add_number(table, 0.25);
	table_add_text(table, "b");
	table_add_number(table, NAN);
	table_add_text(table, "auto");
	table_print(table, format, header, out);
	fclose(out);
	if (format == TABLE_JSON) {
		g_auto(GStrv) words = g_strsplit_set(got, " \n", -1);

		g_free(got);
		got = g_strjoinv("", words);
	}
	assert_string_equal(got, want);
}

static void aligns_by_width_on_screen(void **state G_GNUC_UNUSED)
{
	assert_prints("計算機", TABLE_TEXT, true,
		      "NAME      WAIT  share\n"
		      "計算機  1h 02m  25.0%\n"
		      "b            -   auto\n");
}

static void gives_programs_exact_values(void **state G_GNUC_UNUSED)
{
	assert_prints("a", TABLE_PARSABLE, true,
		      "name|wait|share\na|3725.5|0.25\nb||auto\n");
	assert_prints("a", TABLE_CSV, false, "a,3725.5,0.25\nb,,auto\n");
	assert_prints("a", TABLE_JSON, true,
		      "[{\"name\":\"a\",\"wait\":3725.5,\"share\":0.25},"
		      "{\"name\":\"b\",\"wait\":null,\"share\":\"auto\"}]");
}

static void keeps_text_text(void **state G_GNUC_UNUSED)
{
	assert_prints("\033[2J|\n\xc2\x9b\xff", TABLE_PARSABLE, false,
		      "?[2J???\ufffd|3725.5|0.25\nb||auto\n");
	assert_prints("a,\"b\"", TABLE_CSV, false,
		      "\"a,\"\"b\"\"\",3725.5,0.25\nb,,auto\n");
	assert_prints("<i>", TABLE_HTML, false,
		      "<table>\n<tr><td class=\"text\">&lt;i&gt;</td>"
		      "<td>1h 02m</td><td>25.0%</td></tr>\n"
		      "<tr><td class=\"text\">b</td><td>-</td><td>auto</td>"
		      "</tr>\n</table>\n");
}

static void rounds_durations_into_the_next_unit(void **state G_GNUC_UNUSED)
{
	static const struct {
		double seconds;
		const char *want;
	} cases[] = {
		{ 0, "0s" },	      { 0.25, "0.25s" },   { 59.7, "1m 00s" },
		{ 3599.9, "1h 00m" }, { 86399, "1d 00h" }, { -90, "-1m 30s" },
		{ INFINITY, "inf" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *got =
			table_format(COLUMN_DURATION, cases[i].seconds);

		assert_string_equal(got, cases[i].want);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(aligns_by_width_on_screen),
		cmocka_unit_test(gives_programs_exact_values),
		cmocka_unit_test(keeps_text_text),
		cmocka_unit_test(rounds_durations_into_the_next_unit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
