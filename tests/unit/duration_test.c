#include "tests/unit/unit.h"

#include <glib.h>

#include "model/duration.h"

/* The values are those of Slurm's time_str2secs(). */
static void clocks_mean_what_they_do_to_slurm(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *text;
		double seconds;
	} clocks[] = {
		{ "1:30", 90 },
		{ "1:99", 159 },
		{ "90:00", 5400 },
		{ "01:00:01", 3601 },
		{ "0:60:60", 3660 },
		{ "1-2", 93600 },
		{ "1-2:03", 93780 },
		{ "1-25:00:05", 176405 },
		{ "365-00:00:00", DURATION_UNLIMITED },
	};
	double seconds;

	for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++) {
		assert_true(duration_parse_clock(clocks[i].text, &seconds));
		assert_close(seconds, clocks[i].seconds, 0);
	}
}

static void other_text_is_no_clock(void **state G_GNUC_UNUSED)
{
	static const char *const bad[] = {
		"",	 "5",	  "1:",	    ":1",    "1::2",	"1-",
		"-1:30", "1:-3",  "1-2-3",  "1:2-3", "1:2:3:4", "1-2:3:4:5",
		"+1:30", "1: 30", "1e1:00", "1:30s",
	};
	double seconds;

	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		assert_false(duration_parse_clock(bad[i], &seconds));
}

static void after_days_the_first_field_is_hours(void **state G_GNUC_UNUSED)
{
	double seconds;

	assert_true(duration_parse_hours("3", &seconds));
	assert_close(seconds, 10800, 0);
	assert_true(duration_parse_hours("3:02", &seconds));
	assert_close(seconds, 10920, 0);
	assert_true(duration_parse_hours("03:02:01.5", &seconds));
	assert_close(seconds, 10921.5, 0);
	assert_false(duration_parse_hours("", &seconds));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(clocks_mean_what_they_do_to_slurm),
		cmocka_unit_test(other_text_is_no_clock),
		cmocka_unit_test(after_days_the_first_field_is_hours),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
