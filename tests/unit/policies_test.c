/* Schedules that are small enough to work out by hand. */
#include "tests/unit/schedule.h"

#include "contrib/cli/replay/protocol.h"

static cluster_t running(const protocol_t *protocol)
{
	return (cluster_t){ GROUP, { 1, 1, 1 }, .protocol = protocol };
}

#define IN_ORDER GROUP ",spillway_order=priority"
#define LONG_JOB                                                               \
	{                                                                      \
		A, 0, 10, 1                                                    \
	}

static void
backfill_takes_a_hole_but_delays_no_reservation(void **state G_GNUC_UNUSED)
{
	assert_schedule(&policy_none, (cluster_t){ GROUP, .cpus = { 4, 1, 1 } },
			JOBS({ A, 0, 10, 2 }, { A, 1, 10, 4 }, { A, 2, 9, 1 },
			     { A, 3, 7, 1 }),
			"a0 a10 a20 a3");
}

static void deep_reservations_protect_later_jobs_too(void **state G_GNUC_UNUSED)
{
	const job_t jobs[] = { { A, 0, 10, 3 },
			       { A, 1, 10, 2 },
			       { A, 2, 10, 4 },
			       { A, 3, 30, 1 } };
	cluster_t cluster = { GROUP, .cpus = { 4, 1, 1 } };

	assert_schedule(&policy_none, cluster, jobs, 4, "a0 a10 a33 a3");
	cluster.reservations = 2;
	assert_schedule(&policy_none, cluster, jobs, 4, "a0 a10 a20 a30");
}

static void
multi_tries_home_first_and_overtakes_owners(void **state G_GNUC_UNUSED)
{
	assert_schedule(
		&policy_multi,
		(cluster_t){ "spillway_routes=a>b", .cpus = { 1, 1, 1 } },
		JOBS({ A, 0, 99, 1 }, { A, 1, 10, 1 }, { A, 2, 10, 1 },
		     { B, 3, 10, 1 }),
		"a0 b1 b11 b21");
}

static void spillway_lets_owners_go_first(void **state G_GNUC_UNUSED)
{
	assert_schedule(
		&policy_spillway,
		(cluster_t){ "spillway_routes=a>b", .cpus = { 1, 1, 1 } },
		JOBS({ A, 0, 99, 1 }, { A, 1, 10, 1 }, { A, 2, 10, 1 },
		     { B, 3, 10, 1 }),
		"a0 b1 b21 b11");
}

static void
spillway_puts_only_a_short_guest_in_a_hole(void **state G_GNUC_UNUSED)
{
	assert_schedule(
		&policy_spillway,
		(cluster_t){ "spillway_routes=a>b", .cpus = { 1, 2, 1 } },
		JOBS({ A, 0, 99, 1 }, { B, 0, 20, 1 }, { B, 1, 10, 2 },
		     { A, 2, 19, 1 }, { A, 3, 17, 1 }),
		"a0 b0 b20 b30 b3");
}

static void spillway_follows_its_options(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{ GROUP, "a0 b9 c0 c9 b0" }, /* the scouts go first */
		{ IN_ORDER, "a0 b0 c0 b9 c9" },
		{ IN_ORDER ",spillway_t2=200%", "a0 a99 b0 c0 b9" },
		{ IN_ORDER ",spillway_neighbours=1", "a0 b0 b9 b18 b27" },
		{ IN_ORDER ",spillway_offer=arrival", "a0 b0 c0 a99 a108" },
		{ GROUP ",spillway_mode=observe", "a0 a99 a108 a117 a126" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_schedule(&policy_spillway,
				(cluster_t){ cases[i][0], .cpus = { 1, 1, 1 } },
				JOBS({ A, 0, 99, 1 }, { A, 0, 9, 1 },
				     { A, 0, 9, 1 }, { A, 0, 9, 1 },
				     { A, 0, 9, 1 }),
				cases[i][1]);
}

static void multi_short_serves_the_shortest_first(void **state G_GNUC_UNUSED)
{
	assert_schedule(
		&policy_multi_short,
		(cluster_t){ "spillway_routes=b>c", .cpus = { 1, 1, 1 } },
		JOBS({ A, 0, 10, 1 }, { A, 1, 30, 1 }, { A, 2, 5, 1 },
		     { A, 3, 20, 1 }),
		"a0 a35 a10 a15");
}

static void a_job_runs_at_the_speed_of_its_host(void **state G_GNUC_UNUSED)
{
	assert_schedule(&policy_multi,
			(cluster_t){ "spillway_routes=a>b",
				     { 1, 1, 1 },
				     .speeds = (const double[]){ 1, 4, 1 } },
			JOBS({ A, 0, 99, 1 }, { A, 0, 20, 1 }, { B, 1, 1, 1 }),
			"a0 b0 b5");
}

static void on_arrival_guests_queue_up_to_t1(void **state G_GNUC_UNUSED)
{
	assert_schedule(&policy_arrival,
			(cluster_t){ GROUP ",spillway_t1=200%,spillway_t2=200%,"
					   "spillway_neighbours=1",
				     .cpus = { 1, 1, 1 } },
			JOBS(LONG_JOB, LONG_JOB, LONG_JOB, LONG_JOB, LONG_JOB),
			"a0 a10 b0 b10 a20");
}

static void
the_middle_zone_is_neutral_transit_or_central(void **state G_GNUC_UNUSED)
{
	const double low[] = { 1, 1, 1 }, high[] = { 2, 2, 2 };
	const job_t jobs[] = { LONG_JOB, LONG_JOB, LONG_JOB, LONG_JOB,
			       LONG_JOB };
	protocol_t protocol = { .push = true, .t1 = low, .t2 = high };

	assert_schedule(&policy_protocol, running(&protocol), jobs, 5,
			"a0 a10 b0 c0 a20");
	protocol.scheme = PROTOCOL_CENTRAL;
	assert_schedule(&policy_protocol, running(&protocol), jobs, 5,
			"a0 b0 c0 a10 b10");
	protocol = (protocol_t){ .push = true, .t1 = high, .t2 = low };
	assert_schedule(&policy_protocol, running(&protocol), jobs, 5,
			"a0 b0 c0 a10 b10");
}

static void
a_pull_takes_the_youngest_job_after_a_completion(void **state G_GNUC_UNUSED)
{
	assert_schedule(&policy_protocol,
			running(&(protocol_t){ .pull = true }),
			JOBS({ A, 0, 99, 1 }, { B, 0, 5, 1 }, { A, 1, 10, 1 },
			     { A, 2, 10, 1 }),
			"a0 b0 b15 b5");
}

static void
under_hysteresis_a_donor_gives_until_it_is_below_t2(void **state G_GNUC_UNUSED)
{
	const protocol_t protocol = { PROTOCOL_HYSTERESIS, .push = true,
				      .counts_jobs = true,
				      .t1 = (const double[]){ 2, 2, 2 },
				      .t2 = (const double[]){ 1, 1, 1 } };

	assert_schedule(
		&policy_protocol, running(&protocol),
		JOBS(LONG_JOB, LONG_JOB, { A, 15, 1, 1 }, { A, 21, 1, 1 }),
		"a0 a10 b15 a21");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			backfill_takes_a_hole_but_delays_no_reservation),
		cmocka_unit_test(deep_reservations_protect_later_jobs_too),
		cmocka_unit_test(multi_tries_home_first_and_overtakes_owners),
		cmocka_unit_test(spillway_lets_owners_go_first),
		cmocka_unit_test(spillway_puts_only_a_short_guest_in_a_hole),
		cmocka_unit_test(spillway_follows_its_options),
		cmocka_unit_test(multi_short_serves_the_shortest_first),
		cmocka_unit_test(a_job_runs_at_the_speed_of_its_host),
		cmocka_unit_test(on_arrival_guests_queue_up_to_t1),
		cmocka_unit_test(the_middle_zone_is_neutral_transit_or_central),
		cmocka_unit_test(
			a_pull_takes_the_youngest_job_after_a_completion),
		cmocka_unit_test(
			under_hysteresis_a_donor_gives_until_it_is_below_t2),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
