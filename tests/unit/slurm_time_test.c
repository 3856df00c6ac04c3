#include "tests/unit/unit.h"

#include "contrib/cli/report/slurm_time.h"

/* Returns the time in the zone of now, or NULL. */
static char *parsed(const char *text)
{
	g_autoptr(GTimeZone) zone = g_time_zone_new_offset(2 * 3600);
	g_autoptr(GDateTime) now =
		g_date_time_new(zone, 2026, 3, 31, 9, 30, 15);
	g_autoptr(GDateTime) time = NULL;
	double seconds;

	if (!slurm_time_parse(text, now, &seconds))
		return NULL;
	time = g_date_time_add_seconds(now, seconds - g_date_time_to_unix(now));
	return g_date_time_format(time, "%FT%T");
}

static void each_form_of_sacct_is_read(void **state G_GNUC_UNUSED)
{
	static const char *const examples[][2] = {
		{ "2025-12-24", "2025-12-24T00:00:00" },
		{ "2025-12-24T18:05", "2025-12-24T18:05:00" },
		{ "2025-12-24 18:05:09", "2025-12-24T18:05:09" },
		{ "0301", "2026-03-01T00:00:00" },
		{ "030125-8:15", "2025-03-01T08:15:00" },
		{ "3/1", "2026-03-01T00:00:00" },
		{ "04/01", "2025-04-01T00:00:00" },
		{ "03.01.24-23:59:59", "2024-03-01T23:59:59" },
		{ "14:00", "2026-03-31T14:00:00" },
		{ "12:10AM", "2026-03-31T00:10:00" },
		{ "12:10 pm", "2026-03-31T12:10:00" },
		{ "3:00PM", "2026-03-31T15:00:00" },
		{ "today", "2026-03-31T00:00:00" },
		{ "Midnight", "2026-03-31T00:00:00" },
		{ "teatime", "2026-03-31T16:00:00" },
		{ "noon tomorrow", "2026-04-01T12:00:00" },
		{ "now", "2026-03-31T09:30:15" },
		{ "now-15", "2026-03-31T09:30:00" },
		{ "now+1hour", "2026-03-31T10:30:15" },
		{ "NOW - 4 weeks", "2026-03-03T09:30:15" },
		{ "uts1772323200", "2026-03-01T02:00:00" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
		g_autofree char *time = parsed(examples[i][0]);

		assert_string_equal(time ? time : examples[i][0],
				    examples[i][1]);
	}
}

static void other_text_is_refused(void **state G_GNUC_UNUSED)
{
	static const char *const texts[] = {
		"",	  "yesterday", "2026",	  "2026-03",  "2026-02-30",
		"13/01",  "24:00",     "13:00PM", "now-",     "now-1month",
		"now-1d", "uts",       "uts-1",	  "20260301", "2026-03-01x",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		g_autofree char *time = parsed(texts[i]);

		if (time)
			fail_msg("'%s' was read as %s", texts[i], time);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_form_of_sacct_is_read),
		cmocka_unit_test(other_text_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
