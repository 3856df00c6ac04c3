/* Which jobs queue twice for having waited long, and where. */
#include "tests/unit/unit.h"

#include <glib.h>

#include "model/patience.h"

#define NOW 1e9
#define HOUR 3600.0

enum {
	A,
	B,
	C,
	COUNT,
	QUEUE_SPACE = 40
};

/* Three full partitions of 10 CPUs, of which a gives to b and c. */
static struct {
	settings_t *settings;
	partition_view_t views[COUNT];
	waiting_job_t queue[QUEUE_SPACE];
	double waits[COUNT]; /* that the host expects */
	GString *log;
} world;

static void set_up(const char *options)
{
	static const char *const names[COUNT] = { "a", "b", "c" };
	g_autofree char *params =
		g_strconcat("spillway_routes=a>b+c,", options, NULL);

	settings_free(world.settings);
	world.settings =
		settings_parse(params, names, COUNT, (listener_t){ 0 });
	for (int i = 0; i < COUNT; i++) {
		world.waits[i] = (COUNT - i) * 10 * HOUR;
		world.views[i] = (partition_view_t){
			.up = true,
			.capacity.cpus = 10,
			.allocated.cpus = 10,
			.queue = world.queue,
			.knobs = settings_knobs(&world.settings->partitions[i],
						KNOBS_UNTUNED, 10),
		};
	}
}

static waiting_job_t *submit(double cpus, double hours_ago, double run)
{
	size_t place = world.views[A].queue_length++;

	world.queue[place] =
		(waiting_job_t){ .need.cpus = cpus,
				 .eligible = NOW - hours_ago * HOUR,
				 .limit = 24 * HOUR,
				 .predicted = run,
				 .id = place,
				 .tasks = 1 };
	return &world.queue[place];
}

static reason_t queue_twice(void *context G_GNUC_UNUSED, const move_t *move)
{
	assert_int_equal(move->way, WAY_PATIENCE);
	g_string_append_printf(world.log, "%s%u>%c", world.log->len ? " " : "",
			       move->job->id, 'a' + move->to);
	return REASON_NONE;
}

static double expected_start(void *context G_GNUC_UNUSED, const move_t *move)
{
	return NOW + world.waits[move->to];
}

/* The jobs that one pass queues twice, as in "0>b 1>c". */
static const char *pass(void)
{
	world.log = g_string_truncate(world.log ?: g_string_new(""), 0);
	patience_pass(world.settings, world.views, NOW,
		      &(rule_host_t){ .start = queue_twice,
				      .expected_start = expected_start });
	return world.log->str;
}

static void
a_job_waits_for_each_receivers_own_patience(void **state G_GNUC_UNUSED)
{
	waiting_job_t *job;

	set_up("spillway_patience@b=8h,spillway_patience@c=12h");
	assert_close(patience_least(world.settings, A), 8 * HOUR, 0);
	assert_close(patience_least(world.settings, B), INFINITY, 0);
	job = submit(10, 7.9, 60);
	assert_string_equal(pass(), "");
	job->eligible = NOW - 8 * HOUR;
	assert_string_equal(pass(), "0>b");
	assert_true(job->queued_twice);
	assert_close(world.views[B].incoming.cpus, 10, 0);
	assert_string_equal(pass(), "");
}

static void
it_goes_where_it_starts_first_if_that_gains(void **state G_GNUC_UNUSED)
{
	set_up("spillway_patience=8h");
	submit(10, 9, 60);
	world.waits[A] = world.waits[C] + HOUR / 2;
	assert_string_equal(pass(), "");
	world.waits[A] = world.waits[C] + 2 * HOUR;
	assert_string_equal(pass(), "0>c");
}

static void the_receivers_limits_hold(void **state G_GNUC_UNUSED)
{
	static const char *const limits[] = { "spillway_max_lend@c=50%",
					      "spillway_t1@c=50%",
					      "spillway_max_guest_time@c=1h" };

	for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
		g_autofree char *options =
			g_strconcat("spillway_patience=8h,", limits[i], NULL);

		set_up(options);
		submit(6, 9, 60);
		assert_string_equal(pass(), "0>b");
	}
	set_up("spillway_patience=8h");
	for (int i = 0; i < 3; i++)
		submit(6, 9, 60);
	assert_string_equal(pass(), "0>c 1>b");
}

static void
pinned_jobs_and_those_with_several_homes_stay(void **state G_GNUC_UNUSED)
{
	set_up("spillway_patience=8h");
	submit(1, 9, 60)->pinned = true;
	submit(1, 9, 60)->homes = 2;
	submit(1, 9, 60);
	assert_string_equal(pass(), "2>c");
}

static void
short_jobs_have_more_places_than_long_ones(void **state G_GNUC_UNUSED)
{
	set_up("spillway_patience=8h");
	for (int i = 0; i < 10; i++)
		submit(1, 9, i < 3 ? 2 * HOUR : HOUR);
	assert_string_equal(pass(), "0>c 3>c 4>c 5>c 6>c 7>c");
}

static void
a_job_of_far_lower_standing_takes_no_place(void **state G_GNUC_UNUSED)
{
	waiting_job_t *first, *holder;

	set_up("spillway_patience=8h");
	first = submit(1, 9, 2 * HOUR);
	holder = submit(1, 20, 2 * HOUR);
	holder->queued_twice = true;
	holder->standing = 100;
	first->standing = 200;
	assert_string_equal(pass(), "");
	first->standing = 201;
	assert_string_equal(pass(), "0>c");
}

static void the_cluster_has_only_so_many_places(void **state G_GNUC_UNUSED)
{
	set_up("spillway_patience=8h");
	world.views[B].incoming_count = 22;
	for (int i = 0; i < 5; i++)
		submit(1, 9, 60);
	assert_string_equal(pass(), "0>c 1>c");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_job_waits_for_each_receivers_own_patience),
		cmocka_unit_test(it_goes_where_it_starts_first_if_that_gains),
		cmocka_unit_test(the_receivers_limits_hold),
		cmocka_unit_test(pinned_jobs_and_those_with_several_homes_stay),
		cmocka_unit_test(short_jobs_have_more_places_than_long_ones),
		cmocka_unit_test(a_job_of_far_lower_standing_takes_no_place),
		cmocka_unit_test(the_cluster_has_only_so_many_places),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
