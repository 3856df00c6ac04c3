#include "tests/unit/unit.h"

#include <glib.h>

#include "model/number.h"

static void a_scan_stops_after_the_number(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *text, *rest;
		double number;
	} good[] = {
		{ "007", "", 7 },	  { "999999999s", "s", 999999999 },
		{ "12.25%", "%", 12.25 }, { ".5", "", 0.5 },
		{ "5.:", ":", 5 },	  { "1e3", "e3", 1 },
		{ "0x10", "x10", 0 },
	};
	static const char *const bad[] = { "",	  ".",	   "-1",
					   "+1",  " 1",	   "inf",
					   "nan", "1.5e3", "1000000000" };
	double number;

	for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
		assert_string_equal(number_scan(good[i].text, &number),
				    good[i].rest);
		assert_close(number, good[i].number, 0);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		assert_null(number_scan(bad[i], &number));
}

static void a_range_includes_its_ends(void **state G_GNUC_UNUSED)
{
	const number_range_t any = { 1, 3, false }, whole = { 1, 3, true };

	assert_true(number_in_range(1, whole));
	assert_true(number_in_range(3, whole));
	assert_true(number_in_range(2.5, any));
	assert_false(number_in_range(2.5, whole));
	assert_false(number_in_range(0.999, any));
	assert_false(number_in_range(3.001, any));
	assert_false(number_in_range(NAN, any));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_scan_stops_after_the_number),
		cmocka_unit_test(a_range_includes_its_ends),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
