#include "tests/unit/schedule.h"

#include "contrib/cli/replay/dispatchers.h"

static void random_spreads_jobs_evenly(void **state G_GNUC_UNUSED)
{
	static job_t jobs[3000];
	g_autoptr(replay_result_t) result = NULL;
	int counts[COUNT] = { 0 }, repeats = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++)
		jobs[i] = (job_t){ A, i, 1, 1 };
	result = run(&policy_random, single_cpus, jobs, G_N_ELEMENTS(jobs));
	for (size_t i = 1; i < G_N_ELEMENTS(jobs); i++) {
		counts[result->partition[i]]++;
		repeats += result->partition[i] == result->partition[i - 1];
	}
	for (int i = 0; i < COUNT; i++)
		assert_in_range(counts[i], 900, 1100);
	assert_in_range(repeats, 900, 1100);
}

static void round_robin_ignores_load(void **state G_GNUC_UNUSED)
{
	assert_schedule(&policy_round_robin, single_cpus,
			JOBS({ A, 0, 99, 1 }, { A, 1, 1, 1 }, { B, 2, 1, 1 },
			     { C, 9, 1, 1 }),
			"a0 b1 c2 a99");
}

static void shortest_queue_is_relative_to_size(void **state G_GNUC_UNUSED)
{
	/* The last job finds 1 of 1 CPUs waiting in a, and 2 of 4 in b. */
	assert_schedule(
		&policy_shortest_queue,
		(cluster_t){ "spillway_groups=a+b", .cpus = { 1, 4, 1 } },
		JOBS({ A, 0, 50, 1 }, { B, 0, 90, 4 }, { B, 1, 9, 2 },
		     { A, 2, 9, 1 }, { A, 3, 9, 1 }),
		"a0 b0 b90 a50 b90");
}

static void central_moves_jobs_out_of_the_middle(void **state G_GNUC_UNUSED)
{
	cluster_t cluster = { GROUP ",spillway_t2=300%", .cpus = { 1, 1, 1 } };

	assert_schedule(&policy_central, cluster,
			JOBS({ A, 0, 9, 1 }, { A, 1, 9, 1 }), "a0 b1");
	assert_schedule(&policy_arrival, cluster,
			JOBS({ A, 0, 9, 1 }, { A, 1, 9, 1 }), "a0 a9");
}

/* Job 2 arrives while c is idle; job 3 waits when b has room again. */
static void each_initiative_moves_at_its_moment(void **state G_GNUC_UNUSED)
{
	static const job_t jobs[] = { { A, 0, 100, 1 },
				      { B, 0, 20, 1 },
				      { A, 1, 500, 1 },
				      { A, 2, 500, 1 },
				      { A, 30, 500, 1 } };

	assert_schedule(&policy_receiver, single_cpus, jobs, 4,
			"a0 b0 a100 b20");
	assert_schedule(&policy_symmetric, single_cpus, jobs, 4,
			"a0 b0 c1 b20");
	assert_schedule(&policy_reservation, single_cpus, jobs, 5,
			"a0 b0 a100 a600 b30");
}

static void a_booking_serves_one_job(void **state G_GNUC_UNUSED)
{
	assert_schedule(&policy_reservation,
			(cluster_t){ GROUP, .cpus = { 1, 2, 1 } },
			JOBS({ A, 0, 99, 1 }, { B, 0, 5, 1 }, { A, 6, 9, 1 },
			     { A, 7, 9, 1 }),
			"a0 b0 b6 a99");
}

static void batches_are_mapped_by_completion(void **state G_GNUC_UNUSED)
{
	static const job_t jobs[] = { { A, 0, 20, 1 },
				      { A, 1, 90, 1 },
				      { A, 2, 10, 1 } };
	cluster_t pair = { "spillway_groups=a+b", .cpus = { 1, 1, 1 } };

	assert_schedule(&policy_min_min, pair, jobs, 3, "b10 a20 a10");
	assert_schedule(&policy_max_min, pair, jobs, 3, "b10 a10 b30");
}

static void
sufferage_serves_the_job_with_most_to_lose(void **state G_GNUC_UNUSED)
{
	/* Both do best in a, but c's job has only the slow c besides. */
	static const job_t jobs[] = { { B, 0, 40, 1 }, { C, 0, 60, 1 } };
	cluster_t cluster = { "spillway_routes=b>a/c>a", .cpus = { 1, 1, 1 },
			      .speeds = (const double[]){ 2, 1, 0.5 } };

	assert_schedule(&policy_sufferage, cluster, jobs, 2, "b10 a10");
	assert_schedule(&policy_min_min, cluster, jobs, 2, "a10 a30");
}

static void all_obey_routes_and_sizes(void **state G_GNUC_UNUSED)
{
	static const policy_t *const policies[] = {
		&policy_random,		&policy_round_robin,
		&policy_shortest_queue, &policy_central,
		&policy_receiver,	&policy_symmetric,
		&policy_reservation,	&policy_min_min,
		&policy_max_min,	&policy_sufferage,
	};
	cluster_t chain = { "spillway_routes=a>b/b>c", .cpus = { 8, 4, 8 } };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	static job_t jobs[2000];

	/* The first 300 come at once, which is more than a batch holds. */
	for (int i = 0; i < (int) G_N_ELEMENTS(jobs); i++) {
		int home = g_rand_int_range(random, 0, COUNT);

		jobs[i] =
			(job_t){ home, i < 300 ? 0 : 20 * i,
				 g_rand_int_range(random, 0, 100),
				 g_rand_int_range(random, 0, chain.cpus[home]) +
					 1 };
	}
	for (size_t p = 0; p < G_N_ELEMENTS(policies); p++) {
		g_autoptr(replay_result_t) result =
			run(policies[p], chain, jobs, G_N_ELEMENTS(jobs));

		assert_true(result->transfers > 0);
		for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
			int to = result->partition[i];

			assert_in_range(to, jobs[i].home, jobs[i].home + 1);
			assert_in_range(jobs[i].cpus, 1, chain.cpus[to]);
			assert_true(result->start[i] >= jobs[i].submit);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_spreads_jobs_evenly),
		cmocka_unit_test(round_robin_ignores_load),
		cmocka_unit_test(shortest_queue_is_relative_to_size),
		cmocka_unit_test(central_moves_jobs_out_of_the_middle),
		cmocka_unit_test(each_initiative_moves_at_its_moment),
		cmocka_unit_test(a_booking_serves_one_job),
		cmocka_unit_test(batches_are_mapped_by_completion),
		cmocka_unit_test(sufferage_serves_the_job_with_most_to_lose),
		cmocka_unit_test(all_obey_routes_and_sizes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
