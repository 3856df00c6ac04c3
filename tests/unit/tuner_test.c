#include "model/tuner.h"

#include <glib.h>

#include "contrib/cli/tune/steady_load.h"
#include "tests/unit/unit.h"

enum {
	MOST = 48,
	HOUR = 3600
};

#define MUTUAL "spillway_groups=*"

typedef struct {
	settings_t *settings;
	int count;
	tuned_partition_t partitions[MOST];
	double now, cluster_phi;
	double run;
	resources_t job;
	GRand *random;
} cluster_t;

static void refuse(void *context, complaint_t kind, const char *text)
{
	(void) context;
	(void) kind;
	fail_msg("%s", text);
}

static void configure(cluster_t *cluster, const char *params)
{
	char texts[MOST][4];
	const char *names[MOST];

	for (int i = 0; i < MOST; i++) {
		g_snprintf(texts[i], sizeof(texts[i]), i < 26 ? "%c" : "z%c",
			   'a' + i % 26);
		names[i] = texts[i];
	}
	settings_free(cluster->settings);
	cluster->settings = settings_parse(params, names, cluster->count,
					   (listener_t){ refuse, NULL });
}

/* Its jobs take one CPU. */
static cluster_t cluster_of(int count, double cpus, double run,
			    const char *params)
{
	cluster_t cluster = { .count = count,
			      .now = 1.7e9,
			      .run = run,
			      .job = { .cpus = 1 },
			      .random = g_rand_new_with_seed(1) };

	configure(&cluster, params);
	for (int i = 0; i < count; i++)
		cluster.partitions[i] =
			(tuned_partition_t){ .capacity = { .cpus = cpus },
					     .knobs = KNOBS_UNTUNED };
	return cluster;
}

static void cluster_clear(cluster_t *cluster)
{
	settings_free(cluster->settings);
	g_rand_free(cluster->random);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cluster_t, cluster_clear)

static double exponential(cluster_t *cluster, double mean)
{
	return -mean * log1p(-g_rand_double(cluster->random));
}

/* Poisson arrivals at load first in partition a, and rest in the others. */
static tuner_status_t run_for(cluster_t *cluster, double seconds, double first,
			      double rest)
{
	double period = cluster->settings->tune_period;
	double end = cluster->now + seconds;

	for (int i = 0; i < cluster->count; i++) {
		tuned_partition_t *partition = &cluster->partitions[i];
		double gap =
			cluster->run *
			resources_level(cluster->job, partition->capacity) /
			(i ? rest : first);
		double time = cluster->now + exponential(cluster, gap);

		while (time < end) {
			observer_submitted(&partition->observer, time, period,
					   1);
			observer_finished(
				&partition->observer, time, period,
				cluster->job,
				cluster->run *
					g_rand_double_range(cluster->random,
							    0.5, 1.5));
			time += exponential(cluster, gap);
		}
	}
	cluster->now = end;
	return tuner_retune(cluster->settings, cluster->partitions, end, 0.001,
			    &cluster->cluster_phi);
}

static void assert_full(const cluster_t *cluster, int partition)
{
	assert_close(cluster->partitions[partition].knobs.t1, 1, 0);
	assert_close(cluster->partitions[partition].knobs.t2, 1, 0);
}

static void a_large_group_follows_its_load_less_often(void **state)
{
	g_auto(cluster_t) cluster =
		cluster_of(48, 64, 2, MUTUAL ",spillway_tune_period=2s");
	tuned_partition_t *first = &cluster.partitions[0];
	double solved_for;

	(void) state;
	run_for(&cluster, 60, 0.3, 0.3);
	solved_for = first->basis.demand.phi;
	run_for(&cluster, 4, 3, 0.3);
	assert_true(first->phi > solved_for + 0.1);
	assert_close(first->basis.demand.phi, solved_for, 0);
	run_for(&cluster, 2, 3, 0.3);
	assert_close(first->basis.demand.phi, first->phi, 0);

	/* Lost nodes count at once. */
	first->capacity.cpus = 32;
	run_for(&cluster, 2, 3, 0.3);
	assert_close(first->basis.capacity.cpus, 32, 0);
}

static void phi_follows_the_rate_within_tens_of_seconds(void **state)
{
	g_auto(cluster_t) cluster =
		cluster_of(2, 64, 2, MUTUAL ",spillway_tune_period=2s");

	(void) state;
	run_for(&cluster, 60, 0.3, 0.3);
	assert_close(cluster.partitions[0].phi, 0.3, 0.2);
	run_for(&cluster, 40, 1.2, 0.3);
	assert_close(cluster.partitions[0].phi, 1.2, 0.15);
	assert_close(cluster.cluster_phi, 0.75, 0.15);
	run_for(&cluster, 40, 0, 0.3);
	assert_true(cluster.partitions[0].phi < 0.1);
}

static void hour_long_jobs_keep_steady_at_100_percent(void **state)
{
	static const double sizes[] = { 8, 64, 1000 };

	(void) state;
	for (size_t k = 0; k < G_N_ELEMENTS(sizes); k++) {
		g_auto(cluster_t) cluster =
			cluster_of(4, sizes[k], HOUR, MUTUAL);

		run_for(&cluster, 48 * HOUR, 1.1, 0.7);
		for (int minute = 0; minute < 600; minute++) {
			assert_int_equal(run_for(&cluster, 60, 1.1, 0.7),
					 TUNER_TUNED);
			assert_close(cluster.cluster_phi, 0.8, 0.08);
			for (int i = 0; i < cluster.count; i++)
				assert_full(&cluster, i);
		}
	}
}

static void is_cold_until_20_jobs_have_finished(void **state)
{
	g_auto(cluster_t) cluster =
		cluster_of(2, 8, 60, MUTUAL ",spillway_move_cost=5m");
	observer_t *observer = &cluster.partitions[0].observer;

	(void) state;
	for (int jobs = 1; jobs < TUNER_WARM_JOBS; jobs++) {
		observer_submitted(observer, cluster.now, 60, 1);
		observer_finished(observer, cluster.now, 60, cluster.job, 60);
		assert_int_equal(run_for(&cluster, 10, 0, 0), TUNER_COLD);
		assert_full(&cluster, 0);
	}
	assert_close(cluster.partitions[0].phi, 0.75, 0.05);
	observer_finished(observer, cluster.now, 60, cluster.job, 60);
	assert_int_equal(run_for(&cluster, 0, 0, 0), TUNER_TUNED);
	assert_true(cluster.partitions[0].knobs.t2 > 1);
}

static void t2_rises_as_move_cost_nears_the_run_time(void **state)
{
	static const double loads[] = { 0.8, 1.3 };

	(void) state;
	for (size_t k = 0; k < G_N_ELEMENTS(loads); k++) {
		g_auto(cluster_t) cluster = cluster_of(3, 16, HOUR, MUTUAL);
		const knobs_t *knobs = &cluster.partitions[0].knobs;
		double at_one_hour;

		run_for(&cluster, 100 * HOUR, loads[k], 0.5);
		assert_full(&cluster, 0);
		configure(&cluster, MUTUAL ",spillway_move_cost=1h");
		run_for(&cluster, 0, 0, 0);
		at_one_hour = knobs->t2;
		assert_true(at_one_hour > 1.05);
		configure(&cluster, MUTUAL ",spillway_move_cost=10h");
		run_for(&cluster, 0, 0, 0);
		assert_true(knobs->t2 > at_one_hour);
		configure(&cluster, MUTUAL);
		run_for(&cluster, 0, 0, 0);
		assert_full(&cluster, 0);
	}
}

static double lender_t1(resources_t capacity, resources_t job, double donor_phi,
			const char *params)
{
	g_auto(cluster_t) cluster = cluster_of(2, 0, HOUR, params);

	cluster.partitions[0].capacity = capacity;
	cluster.partitions[1].capacity = capacity;
	cluster.job = job;
	run_for(&cluster, 200 * HOUR, donor_phi, 0.5);
	assert_close(cluster.partitions[0].phi, donor_phi, 0.15);
	assert_close(cluster.partitions[0].knobs.t1, 1, 0);
	return cluster.partitions[1].knobs.t1;
}

#define ONE_WAY "spillway_routes=a>b,spillway_owner_wait="

static void t1_falls_for_the_owners_on_a_one_way_route(void **state)
{
	resources_t cpus = { .cpus = 16 }, one = { .cpus = 1 };
	double last = 1;
	int falls = 0;

	(void) state;
	assert_close(lender_t1(cpus, one, 1.3, ONE_WAY "1h"), 1, 0);
	for (int seconds = 512; seconds > 0; seconds /= 2) {
		g_autofree char *params =
			g_strdup_printf(ONE_WAY "%ds", seconds);
		double t1 = lender_t1(cpus, one, 1.3, params);

		assert_true(t1 <= last);
		falls += t1 < last;
		last = t1;
	}
	assert_true(falls > 1);
	assert_close(last, 0.8, 0);
	assert_close(lender_t1(cpus, one, 10, ONE_WAY "1s"), 0.8, 0);
}

/* The same load on the donor, in arrays of this many tasks. */
static double lender_t1_under_arrays(int tasks)
{
	g_auto(cluster_t) cluster = cluster_of(2, 128, HOUR, ONE_WAY "30s");
	tuned_partition_t *donor = &cluster.partitions[0];

	while (donor->observer.finished < 20000) {
		run_for(&cluster, exponential(&cluster, tasks * HOUR / 128.0),
			0, 0.6);
		observer_submitted(&donor->observer, cluster.now, 60, tasks);
		for (int task = 0; task < tasks; task++)
			observer_finished(&donor->observer, cluster.now, 60,
					  cluster.job, HOUR);
	}
	assert_close(donor->demand.burst, tasks, 0.6);
	return cluster.partitions[1].knobs.t1;
}

static void bursts_press_on_owners_as_wide_jobs_do(void **state)
{
	(void) state;
	assert_close(lender_t1_under_arrays(1), 1, 0);
	assert_true(lender_t1_under_arrays(32) < 1);
}

static void the_fullest_resource_sets_the_slots(void **state)
{
	const char *params = ONE_WAY "30s";
	resources_t node = { 512, 16000, 16 };
	double by_cpus =
		lender_t1(node, (resources_t){ 32, 1, 0 }, 1.3, params);

	(void) state;
	assert_true(by_cpus < 1);
	assert_close(lender_t1(node, (resources_t){ 1, 1000, 0 }, 1.3, params),
		     by_cpus, 0);
	assert_close(lender_t1(node, (resources_t){ 1, 1, 1 }, 1.3, params),
		     by_cpus, 0);
}

static void neighbours_grow_with_the_load(void **state)
{
	static const double loads[] = { 0.2, 0.5, 0.7, 0.95 };
	g_auto(cluster_t) cluster = cluster_of(16, 32, HOUR, MUTUAL);
	int chosen[G_N_ELEMENTS(loads)];

	(void) state;
	for (size_t k = 0; k < G_N_ELEMENTS(loads); k++) {
		run_for(&cluster, 100 * HOUR, loads[k], loads[k]);
		chosen[k] = cluster.partitions[0].knobs.neighbours;
		assert_true(k == 0 || chosen[k] >= chosen[k - 1]);
	}
	assert_int_equal(chosen[0], 1);
	assert_true(chosen[3] >= 4);
}

static void a_fixed_value_overrides_its_knob_alone(void **state)
{
	g_auto(cluster_t) cluster =
		cluster_of(2, 16, HOUR,
			   ONE_WAY "1s,spillway_move_cost=2h,spillway_t1=100%");

	(void) state;
	run_for(&cluster, 100 * HOUR, 0.9, 0.5);
	assert_close(cluster.partitions[1].knobs.t1, 1, 0);
	assert_true(cluster.partitions[0].knobs.t2 > 1);
	configure(&cluster,
		  ONE_WAY "1s,spillway_move_cost=2h,spillway_t2=100%");
	run_for(&cluster, 0, 0, 0);
	assert_true(cluster.partitions[1].knobs.t1 < 1);
	assert_close(cluster.partitions[0].knobs.t2, 1, 0);
}

static void a_steady_load_does_not_make_the_knobs_flap(void **state)
{
	g_auto(cluster_t) cluster =
		cluster_of(3, 16, HOUR,
			   "spillway_routes=a>b+c,spillway_owner_wait=10s,"
			   "spillway_move_cost=30m");
	int changes = 0;

	(void) state;
	run_for(&cluster, 100 * HOUR, 1.3, 0.5);
	for (int minute = 0; minute < 24 * 60; minute++) {
		knobs_t donor = cluster.partitions[0].knobs;
		double t1 = cluster.partitions[1].knobs.t1;

		run_for(&cluster, 60, 1.3, 0.5);
		changes += donor.t2 != cluster.partitions[0].knobs.t2 ||
			   donor.neighbours !=
				   cluster.partitions[0].knobs.neighbours ||
			   t1 != cluster.partitions[1].knobs.t1;
	}
	assert_in_range(changes, 0, 6);
}

static void separate_groups_do_not_disturb_each_other(void **state)
{
	g_auto(cluster_t) cluster =
		cluster_of(5, 16, HOUR,
			   "spillway_groups=a+b/c+d,spillway_move_cost=2h,"
			   "spillway_move_cost@c=1m,spillway_move_cost@d=1m");

	(void) state;
	assert_int_equal(run_for(&cluster, 100 * HOUR, 0.8, 0.8), TUNER_TUNED);
	assert_true(cluster.partitions[0].knobs.t2 > 1);
	assert_full(&cluster, 2);
	assert_full(&cluster, 4);
	assert_close(cluster.partitions[4].phi, 0.8, 0.15);
}

static void copes_with_idle_and_down_partitions(void **state)
{
	g_auto(cluster_t) cluster =
		cluster_of(3, 16, HOUR, MUTUAL ",spillway_owner_wait=1s");

	(void) state;
	cluster.partitions[2].capacity.cpus = 0;
	assert_int_equal(run_for(&cluster, 100 * HOUR, 1.5, 0), TUNER_TUNED);
	assert_close(cluster.cluster_phi, 0.75, 0.15);
	assert_close(cluster.partitions[1].forecast.lent, 0.55, 0.3);
	for (int i = 0; i < cluster.count; i++)
		assert_full(&cluster, i);
	assert_int_equal(run_for(&cluster, 1e9, 0, 0), TUNER_TUNED);
	assert_close(cluster.cluster_phi, 0, 0);
}

static void reports_a_donor_that_no_setting_can_drain(void **state)
{
	g_auto(cluster_t) cluster =
		cluster_of(4, 16, HOUR, "spillway_routes=a+c+d>b");

	(void) state;
	assert_int_equal(run_for(&cluster, 100 * HOUR, 2.5, 0.2),
			 TUNER_SATURATED);
	assert_true(isinf(cluster.partitions[0].forecast.wait));
	assert_full(&cluster, 0);
}

static void survives_clock_steps_and_empty_jobs(void **state)
{
	g_auto(cluster_t) cluster = cluster_of(2, 64, 60, MUTUAL);
	observer_t *observer = &cluster.partitions[0].observer;

	(void) state;
	for (int jobs = 0; jobs < 30; jobs++) {
		observer_submitted(observer, cluster.now, 60, 1);
		observer_finished(observer, cluster.now, 60, cluster.job, 0);
	}
	observer_finished(observer, cluster.now, 60, cluster.job, -HOUR);
	observer_finished(observer, NAN, 60, cluster.job, INFINITY);
	assert_int_equal(run_for(&cluster, 0, 0, 0), TUNER_TUNED);
	assert_true(cluster.cluster_phi < 0.01);
	run_for(&cluster, 3 * HOUR, 0.8, 0.8);
	cluster.now -= 1e8;
	run_for(&cluster, 60, 0.8, 0.8);
	assert_close(cluster.cluster_phi, 0.8, 0.1);
	cluster.now += 1e9;
	run_for(&cluster, 2 * HOUR, 0.8, 0.8);
	assert_close(cluster.cluster_phi, 0.8, 0.1);
}

static double any_of(cluster_t *cluster, double lowest, double highest)
{
	return g_rand_int_range(cluster->random, 0, 8)
		       ? exp(g_rand_double_range(cluster->random, log(lowest),
						 log(highest)))
		       : 0;
}

static void draw_partition(cluster_t *cluster, tuned_partition_t *partition)
{
	resources_t capacity = { any_of(cluster, 1, 1e6),
				 any_of(cluster, 1e3, 1e9),
				 any_of(cluster, 1, 1e3) };
	resources_t job = resources_scale(capacity, any_of(cluster, 1e-5, 1));
	double run = 1 + any_of(cluster, 1, 1e6);

	job.cpus = ceil(job.cpus * g_rand_double(cluster->random));
	partition->capacity = capacity;
	partition->observer = steady_load_observer(
		any_of(cluster, 0.05, 5) /
			(run * fmax(resources_level(job, capacity), 1e-6)),
		job, run);
}

static void any_cluster_gets_knobs_within_their_ranges(void **state)
{
	static const char *const routes[] = {
		MUTUAL, "spillway_routes=a+b>c+d+e",
		"spillway_routes=a>b/b>c/c>a+d/e>f"
	};
	g_auto(cluster_t) cluster = cluster_of(6, 1, 1, MUTUAL);

	(void) state;
	for (int round = 0; round < 600; round++) {
		g_autofree char *params = g_strdup_printf(
			"%s,spillway_move_cost=%.0fs,spillway_owner_wait=%.0fs",
			routes[round % 3], any_of(&cluster, 1, 1e6),
			any_of(&cluster, 1, 1e4));

		configure(&cluster, params);
		for (int i = 0; i < cluster.count; i++)
			draw_partition(&cluster, &cluster.partitions[i]);
		assert_int_not_equal(tuner_retune(cluster.settings,
						  cluster.partitions, 0, 0.001,
						  &cluster.cluster_phi),
				     TUNER_FAILED);
		assert_true(isfinite(cluster.cluster_phi));
		for (int i = 0; i < cluster.count; i++) {
			knobs_t knobs = cluster.partitions[i].knobs;

			assert_true(knobs.t1 >= 0.8 && knobs.t1 <= 1);
			assert_true(knobs.t2 >= 1 && knobs.t2 < 1e3);
			assert_true(knobs.neighbours >= 1);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_large_group_follows_its_load_less_often),
		cmocka_unit_test(phi_follows_the_rate_within_tens_of_seconds),
		cmocka_unit_test(hour_long_jobs_keep_steady_at_100_percent),
		cmocka_unit_test(is_cold_until_20_jobs_have_finished),
		cmocka_unit_test(t2_rises_as_move_cost_nears_the_run_time),
		cmocka_unit_test(t1_falls_for_the_owners_on_a_one_way_route),
		cmocka_unit_test(bursts_press_on_owners_as_wide_jobs_do),
		cmocka_unit_test(the_fullest_resource_sets_the_slots),
		cmocka_unit_test(neighbours_grow_with_the_load),
		cmocka_unit_test(a_fixed_value_overrides_its_knob_alone),
		cmocka_unit_test(a_steady_load_does_not_make_the_knobs_flap),
		cmocka_unit_test(separate_groups_do_not_disturb_each_other),
		cmocka_unit_test(copes_with_idle_and_down_partitions),
		cmocka_unit_test(reports_a_donor_that_no_setting_can_drain),
		cmocka_unit_test(survives_clock_steps_and_empty_jobs),
		cmocka_unit_test(any_cluster_gets_knobs_within_their_ranges),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
