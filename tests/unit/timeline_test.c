#include "tests/unit/unit.h"

#include <glib.h>

#include "model/timeline/behind_guests.h"
#include "tests/unit/small_cluster.h"

#define CPUS(count) ((resources_t){ .cpus = (count) })
#define IN(seconds) ((time_t) NOW + (seconds))

static small_cluster_t cluster;

/* Three nodes of 4 CPUs. Each has two free, until 100, 200 and 300 s. */
static int set_up(void **state G_GNUC_UNUSED)
{
	cluster = (small_cluster_t){ 0 };
	for (int n = 0; n < 3; n++) {
		add_node(&cluster, CPUS(4));
		run_on(&cluster, n, CPUS(2), IN(100 * (n + 1)));
	}
	return 0;
}

static int tear_down(void **state G_GNUC_UNUSED)
{
	timeline_free(cluster.timeline);
	return 0;
}

#define assert_needed(first, second, third)                                    \
	do {                                                                   \
		assert_int_equal(timeline_needed(cluster.timeline, 0), first); \
		assert_int_equal(timeline_needed(cluster.timeline, 1),         \
				 second);                                      \
		assert_int_equal(timeline_needed(cluster.timeline, 2), third); \
	} while (0)

static small_job_t planned_on(unsigned nodes, time_t start)
{
	small_job_t job = job_of(1, CPUS(4), 50);

	job.planned = nodes;
	job.waiter.is_planned = true;
	job.waiter.backfill_start = start;
	return job;
}

static void a_full_partition_does_not_open(void **state G_GNUC_UNUSED)
{
	run_on(&cluster, 0, CPUS(2), IN(10));
	run_on(&cluster, 1, CPUS(2), IN(10));
	cluster.nodes[2].usable = false;
	assert_false(open_timeline(&cluster));
}

static void the_first_in_line_takes_what_it_needs(void **state G_GNUC_UNUSED)
{
	small_job_t job = job_of(2, CPUS(4), 50);

	assert_true(open_timeline(&cluster));
	assert_int_equal(enter(&cluster, &job)->start, IN(200));
	assert_false(job.waiter.is_vague);
	assert_needed(IN(200), IN(200), NEVER);
}

static void the_second_may_want_any_node(void **state G_GNUC_UNUSED)
{
	small_job_t first = job_of(1, CPUS(4), 50), second = first;

	open_timeline(&cluster);
	enter(&cluster, &first);
	assert_int_equal(enter(&cluster, &second)->start, IN(150));
	assert_true(second.waiter.is_vague);
	assert_needed(IN(100), IN(150), IN(150));
}

static void a_job_that_fits_closes_its_nodes(void **state G_GNUC_UNUSED)
{
	small_job_t array = job_of(1, CPUS(1), 50);

	array.waiter.tasks = 3;
	open_timeline(&cluster);
	assert_int_equal(enter(&cluster, &array)->fitting_tasks, 3);
	assert_int_equal(array.waiter.fits_since, NOW);
	assert_needed(NOW, NOW, NEVER);
}

static void
one_that_is_not_plain_closes_all_it_suits(void **state G_GNUC_UNUSED)
{
	small_job_t job = job_of(1, CPUS(1), 50);

	job.suited = 0x6;
	open_timeline(&cluster);
	enter(&cluster, &job);
	assert_needed(NEVER, NOW, NOW);
}

static void the_next_in_line_may_then_go_anywhere(void **state G_GNUC_UNUSED)
{
	small_job_t small = job_of(1, CPUS(1), 500),
		    wide = job_of(1, CPUS(4), 50);

	open_timeline(&cluster);
	enter(&cluster, &small);
	assert_true(enter(&cluster, &wide)->is_vague);
	assert_needed(NOW, IN(100), IN(100));
}

static void a_job_on_two_nodes_is_booked_once(void **state G_GNUC_UNUSED)
{
	small_job_t job = job_of(2, CPUS(1), 50),
		    array = job_of(1, CPUS(1), 50);

	array.waiter.tasks = 9;
	open_timeline(&cluster);
	enter(&cluster, &job);
	assert_int_equal(enter(&cluster, &array)->fitting_tasks, 4);
}

static void backfill_knows_better_after_a_cycle(void **state G_GNUC_UNUSED)
{
	small_job_t job = planned_on(0x4, IN(300));

	job.waiter.request = job_of(1, CPUS(1), 50).waiter.request;
	cluster.moment.backfill_done = NOW - 5;
	open_timeline(&cluster);
	assert_int_equal(enter(&cluster, &job)->fitting_tasks, 0);
	assert_needed(NEVER, NEVER, IN(300));
}

static void a_plan_comes_forward_with_an_early_end(void **state G_GNUC_UNUSED)
{
	small_job_t early = planned_on(0x1, IN(900));
	small_job_t behind = planned_on(0x1, IN(950));
	small_job_t fixed = planned_on(0x2, IN(900));

	fixed.waiter.keeps_backfill_start = true;
	open_timeline(&cluster);
	assert_int_equal(enter(&cluster, &early)->start, IN(100));
	assert_int_equal(enter(&cluster, &behind)->start, IN(150));
	assert_int_equal(enter(&cluster, &fixed)->start, IN(900));
	assert_needed(IN(100), IN(900), NEVER);
}

static void reserve_first_node(time_t start, time_t end)
{
	cluster.reservation.nodes = 0x1;
	cluster.reservation.start = start;
	cluster.reservation.end = end;
}

static void but_not_into_a_reservation(void **state G_GNUC_UNUSED)
{
	small_job_t job = planned_on(0x1, IN(900));

	reserve_first_node(IN(120), IN(900));
	open_timeline(&cluster);
	assert_int_equal(enter(&cluster, &job)->start, IN(900));
}

static void a_reservation_sends_a_job_elsewhere(void **state G_GNUC_UNUSED)
{
	small_job_t job = job_of(1, CPUS(4), 50);

	reserve_first_node(IN(120), IN(900));
	open_timeline(&cluster);
	assert_int_equal(enter(&cluster, &job)->start, IN(200));
	assert_needed(NEVER, IN(200), NEVER);
}

static void a_job_may_wait_for_a_reservation_to_end(void **state G_GNUC_UNUSED)
{
	small_job_t job = job_of(1, CPUS(4), 50);

	reserve_first_node(IN(120), IN(160));
	open_timeline(&cluster);
	assert_int_equal(enter(&cluster, &job)->start, IN(160));
	assert_needed(IN(160), IN(160), IN(160));
}

static void
a_job_that_backfill_passed_by_claims_none(void **state G_GNUC_UNUSED)
{
	small_job_t first = planned_on(0x1, IN(100));
	small_job_t second = job_of(1, CPUS(4), 50);

	cluster.moment.backfill_done = NOW - 5;
	open_timeline(&cluster);
	enter(&cluster, &first);
	assert_int_equal(enter(&cluster, &second)->estimate, NEVER);
	assert_needed(IN(100), NEVER, NEVER);
}

static void a_preempting_job_needs_its_nodes_now(void **state G_GNUC_UNUSED)
{
	small_job_t job = job_of(1, CPUS(4), 50);

	job.waiter.is_preempting = true;
	job.suited = 0x3;
	open_timeline(&cluster);
	enter(&cluster, &job);
	assert_needed(NOW, NOW, NEVER);
}

static void a_job_that_no_node_fits_claims_none(void **state G_GNUC_UNUSED)
{
	small_job_t job = job_of(1, CPUS(5), 50);

	open_timeline(&cluster);
	assert_int_equal(enter(&cluster, &job)->estimate, NEVER);
	assert_needed(NEVER, NEVER, NEVER);
}

static void a_deep_job_may_start_at_the_first_end(void **state G_GNUC_UNUSED)
{
	small_job_t job = job_of(1, CPUS(4), 50);

	job.suited = 0x4;
	open_timeline(&cluster);
	for (int i = 0; i < 16; i++)
		assert_true(enter(&cluster, &job)->start >= IN(300));
	assert_int_equal(enter(&cluster, &job)->start, IN(100));
	assert_needed(NEVER, NEVER, IN(100));
}

static time_t behind_guests(uint32_t nodes, double cpus)
{
	small_job_t job = job_of(nodes, CPUS(cpus), 50);

	return behind_guests_until(&cluster.table, &job.waiter.request,
				   &(node_set_t){ &(uint64_t){ 7 }, 1 });
}

static void
a_job_waits_for_as_many_guests_as_it_needs(void **state G_GNUC_UNUSED)
{
	cluster.table.jobs.items[0].is_guest = true;
	cluster.table.jobs.items[2].is_guest = true;
	assert_int_equal(behind_guests(1, 4), IN(100));
	assert_int_equal(behind_guests(2, 4), IN(300));
	/* The first fits now, and the second waits for an owner too. */
	assert_int_equal(behind_guests(3, 2), 0);
	assert_int_equal(behind_guests(3, 4), 0);
}

#define test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static void
a_job_that_can_recall_wants_nodes_but_keeps_none(void **state G_GNUC_UNUSED)
{
	small_job_t owner = planned_on(1, IN(100)),
		    other = planned_on(2, IN(200));

	owner.waiter.can_recall = true;
	assert_true(open_timeline(&cluster));
	enter(&cluster, &owner);
	enter(&cluster, &other);
	assert_needed(NEVER, IN(200), NEVER);
	assert_int_equal(timeline_wanted(cluster.timeline, 0), IN(100));
	assert_int_equal(timeline_wanted(cluster.timeline, 1), IN(200));
	assert_int_equal(timeline_wanted(cluster.timeline, 2), NEVER);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		test(a_full_partition_does_not_open),
		test(the_first_in_line_takes_what_it_needs),
		test(the_second_may_want_any_node),
		test(a_job_that_can_recall_wants_nodes_but_keeps_none),
		test(a_job_that_fits_closes_its_nodes),
		test(one_that_is_not_plain_closes_all_it_suits),
		test(the_next_in_line_may_then_go_anywhere),
		test(a_job_on_two_nodes_is_booked_once),
		test(backfill_knows_better_after_a_cycle),
		test(a_plan_comes_forward_with_an_early_end),
		test(but_not_into_a_reservation),
		test(a_reservation_sends_a_job_elsewhere),
		test(a_job_may_wait_for_a_reservation_to_end),
		test(a_job_that_backfill_passed_by_claims_none),
		test(a_preempting_job_needs_its_nodes_now),
		test(a_job_that_no_node_fits_claims_none),
		test(a_deep_job_may_start_at_the_first_end),
		test(a_job_waits_for_as_many_guests_as_it_needs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
