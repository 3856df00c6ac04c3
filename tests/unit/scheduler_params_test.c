#include "tests/unit/unit.h"

#include "contrib/cli/site/scheduler_params.h"

static void assert_backfill(const char *params, const char *want)
{
	backfill_options_t got = scheduler_params_backfill(params);
	g_autofree char *text = g_strdup_printf(
		"every %.0f, %.0f ahead by %.0f, step %.0f, depth %u/%u/%u/%u, "
		"tasks %u, plans %u",
		got.interval, got.window, got.resolution, got.window_step,
		got.depth, got.depth_per_user, got.depth_per_partition,
		got.depth_per_user_partition, got.array_tasks,
		got.reservations);

	assert_string_equal(text, want);
}

static void bad_values_give_slurms_defaults(void **state G_GNUC_UNUSED)
{
	static const char usual[] = "every 30, 86400 ahead by 60, step 0, "
				    "depth 500/0/0/0, tasks 20, plans 0";

	assert_backfill("", usual);
	assert_backfill("bf_interval=0,bf_window=43201,bf_resolution=soon,"
			"bf_max_job_test=99999999999999999999,"
			"bf_max_job_user=-1,bf_window_linear=-5,"
			"bf_max_job_array_resv=1001",
			usual);
}

static void each_option_is_read(void **state G_GNUC_UNUSED)
{
	assert_backfill("bf_window_linear=4,BF_Interval=1,bf_window=2,"
			"bf_resolution=3,bf_max_job_user_part=8,"
			"bf_max_job_test=5,bf_max_job_user=6,bf_max_job_part=7,"
			"bf_max_job_array_resv=9,bf_job_part_count_reserve=10",
			"every 1, 120 ahead by 3, step 4, depth 5/6/7/8, "
			"tasks 9, plans 10");
	assert_backfill("bf_interval=-1,bf_max_job_user=6,bf_max_job_assoc=2,"
			"bf_max_job_array_resv=0",
			"every inf, 86400 ahead by 60, step 0, "
			"depth 500/2/0/0, tasks 1, plans 0");
}

static void a_requeued_job_outwaits_its_credential(void **state G_GNUC_UNUSED)
{
	static const char auth[] = "socket=/x,cred_expire=10";

	assert_close(scheduler_params_requeue_pause("", ""), 121, 0);
	assert_close(scheduler_params_requeue_pause("", auth), 11, 0);
	assert_close(scheduler_params_requeue_pause("requeue_delay=3", auth), 4,
		     0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bad_values_give_slurms_defaults),
		cmocka_unit_test(each_option_is_read),
		cmocka_unit_test(a_requeued_job_outwaits_its_credential),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
