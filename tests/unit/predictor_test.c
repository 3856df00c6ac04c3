#include "tests/unit/unit.h"

#include <glib.h>

#include "model/predictor.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(predictor_t, predictor_free)

#define DAY 86400.0

static const job_traits_t usual = {
	.user = 7, .name = 1, .cpus = 4, .limit = 10000, .submitted = 10 * DAY
};

static void learn_often(predictor_t *predictor, const job_traits_t *job,
			double run)
{
	for (int i = 0; i < 8; i++)
		predictor_learn(predictor, job, run);
}

static void a_stranger_is_judged_by_the_limit_alone(void **state G_GNUC_UNUSED)
{
	g_autoptr(predictor_t) predictor = predictor_create();
	job_traits_t other = usual;

	/* So many that some share the stranger's ring. */
	for (other.user = 8; other.user < 9999; other.user++)
		predictor_learn(predictor, &other, 1);
	assert_close(predictor_guess(predictor, &usual), 5000, 1e-6);
}

static void each_trait_tells_two_kinds_of_job_apart(void **state G_GNUC_UNUSED)
{
	job_traits_t kinds[] = { usual, usual, usual, usual, usual };

	kinds[0].name++;
	kinds[1].cpus++;
	kinds[2].limit++;
	kinds[3].partition++;
	kinds[4].submitted += DAY;
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		g_autoptr(predictor_t) predictor = predictor_create();

		for (int j = 0; j < 8; j++) {
			predictor_learn(predictor, &usual, 100);
			predictor_learn(predictor, &kinds[i], 9000);
		}
		assert_true(predictor_guess(predictor, &usual) + 1000 <
			    predictor_guess(predictor, &kinds[i]));
	}
}

static void one_sibling_outweighs_older_jobs(void **state G_GNUC_UNUSED)
{
	g_autoptr(predictor_t) predictor = predictor_create();
	job_traits_t old = usual, task = usual;

	old.submitted -= 5 * DAY;
	learn_often(predictor, &old, 9000);
	assert_close(predictor_guess(predictor, &usual), 9000, 0.05);
	task.array = 42;
	predictor_learn(predictor, &task, 10);
	assert_in_range(predictor_guess(predictor, &usual), 10, 900);
	task.submitted += DAY;
	assert_in_range(predictor_guess(predictor, &task), 10, 900);
}

static void a_run_is_scaled_to_another_limit(void **state G_GNUC_UNUSED)
{
	g_autoptr(predictor_t) predictor = predictor_create();
	job_traits_t longer = usual;

	longer.limit *= 4;
	learn_often(predictor, &usual, 9000);
	assert_close(predictor_guess(predictor, &longer), 36000, 0.05);
}

static void
a_guess_is_positive_finite_and_within_the_limit(void **state G_GNUC_UNUSED)
{
	const float values[] = { 0, 1e-40F, 1, 3e38F, INFINITY, NAN, -1 };
	g_autoptr(predictor_t) predictor = predictor_create();
	size_t count = G_N_ELEMENTS(values);

	for (size_t i = 0; i < count * count * count; i++) {
		job_traits_t job = usual;
		double guess;

		job.limit = values[i % count];
		job.submitted = values[i / count % count];
		guess = predictor_guess(predictor, &job);
		assert_true(guess >= 1 && isfinite((float) guess));
		assert_false(job.limit >= 1 && guess > job.limit);
		predictor_learn(predictor, &job, values[i / count / count]);
	}
}

static void every_doubling_of_a_burst_has_a_scout(void **state G_GNUC_UNUSED)
{
	const uint32_t want[] = { 1, 2, 1, 4, 1, 1, 1, 8 };
	g_autoptr(predictor_t) predictor = predictor_create();
	job_traits_t job = usual;

	/* A pause ends the first burst, and another size the second. */
	for (int burst = 0; burst < 3; burst++) {
		job.submitted += burst == 1 ? 61 : 0;
		job.cpus += burst == 2;
		for (size_t i = 0; i < G_N_ELEMENTS(want); i++) {
			assert_int_equal(predictor_submitted(predictor, &job),
					 want[i]);
			job.submitted += 30;
		}
	}
}

static void relearn(void *predictor, const job_traits_t *job, double run)
{
	predictor_learn(predictor, job, run);
}

static void an_export_restores_every_guess(void **state G_GNUC_UNUSED)
{
	g_autoptr(predictor_t) first = predictor_create(),
			       second = predictor_create();
	job_traits_t job = usual;

	for (int i = 0; i < 100000; i++) {
		job.user = i % 1500;
		job.cpus = i % 7;
		job.submitted = i;
		predictor_learn(first, &job, i % 977);
	}
	predictor_export(first, relearn, second);
	for (job.user = 0; job.user < 1500; job.user++)
		assert_close(predictor_guess(second, &job),
			     predictor_guess(first, &job), 0);
}

static void the_hash_is_fnv_1a(void **state G_GNUC_UNUSED)
{
	assert_int_equal(predictor_hash("foobar"), 0xbf9cf968);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_stranger_is_judged_by_the_limit_alone),
		cmocka_unit_test(each_trait_tells_two_kinds_of_job_apart),
		cmocka_unit_test(one_sibling_outweighs_older_jobs),
		cmocka_unit_test(a_run_is_scaled_to_another_limit),
		cmocka_unit_test(
			a_guess_is_positive_finite_and_within_the_limit),
		cmocka_unit_test(every_doubling_of_a_burst_has_a_scout),
		cmocka_unit_test(an_export_restores_every_guess),
		cmocka_unit_test(the_hash_is_fnv_1a),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
