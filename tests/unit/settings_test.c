#include "tests/unit/unit.h"

#include <glib.h>

#include "model/duration.h"
#include "model/settings.h"

static const char *const names[] = { "a", "b", "c", "gpu1", "gpu2" };
enum {
	A,
	B,
	C,
	GPU1,
	GPU2,
	COUNT
};

static char heard[4096];

static void hear(void *context G_GNUC_UNUSED, complaint_t kind,
		 const char *text)
{
	g_strlcat(heard, kind == COMPLAINT_ERROR ? "error: " : "warning: ",
		  sizeof(heard));
	g_strlcat(heard, text, sizeof(heard));
}

static settings_t *parse(const char *params)
{
	heard[0] = '\0';
	return settings_parse(params, names, COUNT, (listener_t){ hear, NULL });
}

static void assert_gives(const settings_t *settings, int donor,
			 const char *want)
{
	const partition_settings_t *partition = &settings->partitions[donor];
	g_autoptr(GString) got = g_string_new("");

	for (int i = 0; i < partition->give_count; i++)
		g_string_append_printf(got, "%s ", names[partition->give[i]]);
	assert_string_equal(g_strchomp(got->str), want);
}

static void guests_enter_by_guest_partitions(void **state G_GNUC_UNUSED)
{
	settings_t *settings =
		parse("spillway_via@a+b=gpu2+gone+gpu1,spillway_via@c=gone");
	const partition_settings_t *of = settings->partitions;

	assert_int_equal(of[B].door_count, 2);
	assert_int_equal(of[B].doors[0], GPU2);
	assert_int_equal(of[B].doors[1], GPU1);
	assert_int_equal(of[C].door_count, 0);
	assert_int_equal(of[GPU1].door_count, 1);
	assert_int_equal(of[GPU1].doors[0], GPU1);
	assert_non_null(strstr(heard, "no partition matches 'gone'"));
	settings_free(settings);
}

static void defaults_move_nothing(void **state G_GNUC_UNUSED)
{
	settings_t *settings = parse("bf_continue,defer,bf_window=60");
	const partition_settings_t *a = &settings->partitions[A];

	assert_string_equal(heard, "");
	assert_int_equal(settings->route_count, 0);
	assert_int_equal(settings->mode, MODE_ON);
	assert_close(settings->tune_period, 60, 0);
	assert_int_equal(a->t1.kind, THRESHOLD_AUTO);
	assert_int_equal(a->neighbours, NEIGHBOURS_AUTO);
	assert_close(a->owner_wait, 300, 0);
	assert_close(a->move_cost, 60, 0);
	assert_close(a->max_lend, 1, 0);
	assert_close(a->max_guest_time, INFINITY, 0);
	assert_int_equal(a->allow, 0);
	settings_free(settings);
}

static void lists_are_rotated(void **state G_GNUC_UNUSED)
{
	settings_t *settings = parse("spillway_groups=a+b+c,defer,spillway_"
				     "routes=a+b>gpu*/gpu1>gpu2+gpu1");

	assert_gives(settings, A, "b c gpu1 gpu2");
	assert_gives(settings, B, "c a gpu2 gpu1");
	assert_gives(settings, C, "a b");
	assert_gives(settings, GPU1, "gpu2");
	assert_gives(settings, GPU2, "");
	assert_int_equal(settings->partitions[GPU2].take_count, 3);
	assert_int_equal(settings->route_count, 11);
	settings_free(settings);
}

static void last_match_wins(void **state G_GNUC_UNUSED)
{
	settings_t *settings = parse(
		"spillway_t1@a=10%, SPILLWAY_T1=80%,Spillway_T1@gpu?+b=12 "
		",spillway_t1@gpu2=AUTO,spillway_allow@c=Power_Up+dearer,\r\n");
	const knobs_t tuned = { 0.9, 1.5, 7 };
	const double want[] = { 0.8, 0.25, 0.8, 0.25, 0.9 };

	for (int i = 0; i < COUNT; i++)
		assert_close(
			settings_knobs(&settings->partitions[i], tuned, 48).t1,
			want[i], 1e-12);
	assert_int_equal(settings->partitions[C].allow,
			 ALLOW_POWER_UP | ALLOW_DEARER);
	settings_free(settings);
}

static void times_need_a_unit_or_a_colon(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *text;
		double seconds;
	} good[] = {
		{ "90s", 90 },	     { "5M", 300 },	  { "1.5h", 5400 },
		{ "2d", 172800 },    { "0", 0 },	  { "1:30", 90 },
		{ "1:00:01", 3601 }, { "1-2:03", 93780 }, { "1-0:0:5", 86405 },
	};
	static const char *const bad[] = {
		"",   "5",  "-5s",     "5ms", "1e3s",  "0x1s", "infs",
		"1:", ":1", "1:2:3:4", "1-2", "1:2-3", "5 m"
	};
	double seconds;

	for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
		assert_true(duration_parse(good[i].text, &seconds));
		assert_close(seconds, good[i].seconds, 0);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		assert_false(duration_parse(bad[i], &seconds));
}

static void errors_name_their_cause(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{ "spillway_neighbors=2", "nearest is spillway_neighbours" },
		{ "spillway-t1=5", "nearest is spillway_t1" },
		{ "spillway_t1=0.9", "spillway_t1: bad value '0.9'" },
		{ "spillway_t2=nan%", "bad value 'nan%'" },
		{ "spillway_t1@gone=x", "bad value 'x'" },
		{ "spillway_mode", "expected on|observe|off" },
		{ "spillway_mode@a=off", "takes no @a" },
		{ "spillway_neighbours=0", "spillway_neighbours: bad" },
		{ "spillway_max_lend=101%", "up to 100%" },
		{ "spillway_tune_period=0", "from 1s" },
		{ "spillway_allow=dearer+", "spillway_allow: bad" },
		{ "spillway_metrics_file=m.prom", "absolute path" },
		{ "spillway_groups=a,b", "joined by +" },
		{ "spillway_groups=a++b", "'' is not a partition name" },
		{ "spillway_groups=a>b", "'a>b' is not a partition name" },
		{ "spillway_routes=a+b", "donor>receiver" },
		{ "spillway_routes=a>b>c", "'b>c' is not a partition name" },
		{ "spillway_skip_users=ann,bob", "'bob' after it" },
		{ "bf_continue spillway_mode=off", "separated by commas" },
		{ "spillway_groups=a+Deferred", "Slurm's own option 'defer'" },
		{ "spillway_t1@bf_window=5", "option 'bf_window='" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		assert_null(parse(cases[i][0]));
		if (!strstr(heard, cases[i][1]))
			fail_msg("%s: %s", cases[i][0], heard);
	}
}

static void a_missing_partition_is_skipped(void **state G_GNUC_UNUSED)
{
	settings_t *settings = parse("spillway_groups=a+gone+b");

	assert_string_equal(heard, "warning: spillway_groups: no partition "
				   "matches 'gone'; skipped");
	assert_gives(settings, A, "b");
	settings_free(settings);
}

static void lists_match_whole_names(void **state G_GNUC_UNUSED)
{
	assert_true(settings_list_has("ann+bob", "bob"));
	assert_false(settings_list_has("ann+bob", "bo"));
	assert_false(settings_list_has("ann+bob", "anna"));
	assert_false(settings_list_has(NULL, "ann"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(defaults_move_nothing),
		cmocka_unit_test(guests_enter_by_guest_partitions),
		cmocka_unit_test(lists_are_rotated),
		cmocka_unit_test(last_match_wins),
		cmocka_unit_test(times_need_a_unit_or_a_colon),
		cmocka_unit_test(errors_name_their_cause),
		cmocka_unit_test(a_missing_partition_is_skipped),
		cmocka_unit_test(lists_match_whole_names),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
