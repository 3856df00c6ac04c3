/* Properties of every replay, on seeded random workloads. */
#include "tests/unit/schedule.h"

#include "contrib/cli/replay/generate.h"
#include "contrib/cli/replay/summary.h"

#define THRESHOLDS                                                             \
	("spillway_groups=a+b,spillway_t1=80%,spillway_t2=130%,spillway_"      \
	 "hysteresis=20%")

enum {
	SEEDS = 16,
	JOB_COUNT = 400,
	HORIZON = 16384, /* longer than all limits together */
	MOST_RESERVATIONS = 5
};

typedef struct {
	replay_setup_t setup;
	trace_t *trace;
	site_t *site;
	settings_t *settings;
	uint32_t cpus[COUNT];
} case_t;

static void case_clear(case_t *made)
{
	trace_free(made->trace);
	site_free(made->site);
	settings_free(made->settings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(case_t, case_clear)

/* Times are small whole numbers, so that many events coincide. */
static void case_init(case_t *made, int seed)
{
	static const char *const names[COUNT] = { "a", "b", "c" };
	static const char *const params[] = { GROUP,
					      "spillway_routes=a>b+c/b>c",
					      THRESHOLDS };
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	trace_job_t job = { 0 };

	made->trace = trace_new();
	made->settings = settings_parse(params[seed % 3], names, COUNT,
					(listener_t){ hear, NULL });
	for (int i = 0; i < COUNT; i++)
		made->cpus[i] = g_rand_int_range(random, 8, 20);
	for (int i = 0; i < JOB_COUNT; i++) {
		job.submit += g_rand_int_range(random, 0, 4);
		job.run = g_rand_int_range(random, 0, 20);
		job.limit = job.run + g_rand_int_range(random, 1, 20);
		job.cpus = 1 + pow(g_rand_double(random), 2) * 12;
		job.user = g_rand_int_range(random, 0, 5);
		job.home = g_rand_int_range(random, 0, COUNT + 1) % COUNT;
		g_array_append_val(made->trace->jobs, job);
	}
	made->site = site_of_pools(names, made->cpus, COUNT);
	made->setup =
		(replay_setup_t){ .trace = made->trace,
				  .settings = made->settings,
				  .site = made->site,
				  .reservations =
					  seed % 2 ? 1 : MOST_RESERVATIONS };
}

static trace_job_t *job_at(const case_t *made, size_t index)
{
	return &g_array_index(made->trace->jobs, trace_job_t, index);
}

static bool is_on_route(const settings_t *settings, int from, int to)
{
	for (int i = 0; i < settings->partitions[from].give_count; i++)
		if (settings->partitions[from].give[i] == to)
			return true;
	return from == to;
}

static uint32_t cpus_in_use(const case_t *made, const replay_result_t *result,
			    int partition, double time)
{
	uint32_t used = 0;

	for (size_t i = 0; i < JOB_COUNT; i++)
		if (result->partition[i] == partition &&
		    result->start[i] <= time &&
		    time < result->start[i] + job_at(made, i)->run)
			used += job_at(made, i)->cpus;
	return used;
}

static void assert_all_fit(const case_t *made, const replay_result_t *result,
			   double time)
{
	uint32_t used = 0, cpus = 0;

	for (int i = 0; i < COUNT; i++) {
		used += cpus_in_use(made, result, i, time);
		cpus += made->cpus[i];
	}
	assert_in_range(used, 0, cpus);
}

static void assert_feasible(const case_t *made, const replay_result_t *result)
{
	size_t too_wide = 0;

	for (size_t i = 0; i < JOB_COUNT; i++) {
		const trace_job_t *job = job_at(made, i);
		int host = result->partition[i];

		if (job->cpus > made->cpus[job->home]) {
			assert_true(isnan(result->start[i]));
			too_wide++;
			continue;
		}
		assert_true(result->start[i] >= job->submit);
		assert_true(is_on_route(made->settings, job->home, host));
		/* There a job may have the CPUs of several partitions. */
		if (result->policy == &policy_scavenger)
			assert_all_fit(made, result, result->start[i]);
		else
			assert_in_range(cpus_in_use(made, result, host,
						    result->start[i]),
					0, made->cpus[host]);
	}
	assert_int_equal(result->too_wide, too_wide);
}

static void
no_policy_overcommits_starts_early_or_loses_a_job(void **state G_GNUC_UNUSED)
{
	for (int seed = 0; seed < SEEDS; seed++) {
		g_auto(case_t) made = { 0 };

		case_init(&made, seed);
		for (const policy_t *const *policy = policy_table; *policy;
		     policy++) {
			g_autoptr(replay_result_t) result =
				replay_run(&made.setup, *policy);

			assert_feasible(&made, result);
		}
	}
}

/* EASY backfill once more, second by second, to check the engine's against. */

typedef struct {
	int used[HORIZON];
	int first_start;  /* of a waiting job, or 0 */
	bool could_start; /* some waiting job, now */
} slow_plan_t;

static void slow_book(slow_plan_t *plan, int from, int length, uint32_t cpus)
{
	for (int time = from; time < from + length; time++)
		plan->used[time] += cpus;
}

static int slow_earliest(const slow_plan_t *plan, const queued_t *job,
			 uint32_t cpus)
{
	int start = 0;

	for (int time = 0; time < start + job->limit; time++)
		if (plan->used[time] + job->width.cpus > cpus)
			start = time + 1;
	return start;
}

/* Plans for the waiting jobs before end, as if absent did not run. */
static void slow_plan(slow_plan_t *plan, const sim_t *sim, int index,
		      uint32_t end, uint32_t absent)
{
	const sim_partition_t *partition = &sim->partitions[index];

	memset(plan, 0, sizeof(*plan));
	vector_each (job, partition->nodes->zone->running)
		if (job->first_part >= 0 && job->job != absent)
			slow_book(plan, 0, job->end - sim->now,
				  sim->jobs[job->job].cpus);
	for (const queued_t *job = partition->line->queue.first;
	     job && job->job < end; job = job->next) {
		int start = slow_earliest(plan, job, partition->cpus);

		plan->could_start |= !start;
		if (!plan->first_start) {
			plan->first_start = start;
			slow_book(plan, start, job->limit, job->width.cpus);
		}
	}
}

static size_t guests_in_holes;

/* A guest comes after all of the owner's jobs, and an owner's after older ones.
 */
static void check_start(sim_t *sim, uint32_t job, int partition)
{
	static slow_plan_t before, after;
	bool is_guest = partition != sim->jobs[job].home;
	uint32_t end = is_guest ? UINT32_MAX : job;

	slow_plan(&before, sim, partition, end, job);
	slow_plan(&after, sim, partition, end, UINT32_MAX);
	assert_false(before.could_start);
	assert_int_equal(before.first_start, after.first_start);
	guests_in_holes += is_guest && before.first_start;
}

static void settle_and_check(sim_t *sim)
{
	static slow_plan_t plan;

	policy_spillway.settled(sim);
	for (int i = 0; i < COUNT; i++) {
		slow_plan(&plan, sim, i, UINT32_MAX, UINT32_MAX);
		assert_false(plan.could_start);
	}
}

static void a_guest_delays_no_planned_start_and_home_keeps_its_order(
	void **state G_GNUC_UNUSED)
{
	policy_t watched = policy_spillway;

	assert_null(watched.started);
	watched.started = check_start;
	watched.settled = settle_and_check;
	for (int seed = 0; seed < SEEDS; seed++) {
		g_auto(case_t) made = { 0 };

		case_init(&made, seed);
		made.setup.reservations = 1;
		replay_result_free(replay_run(&made.setup, &watched));
	}
	assert_in_range(guests_in_holes, 100, SIZE_MAX);
}

static void
a_run_time_has_no_effect_before_the_job_ends(void **state G_GNUC_UNUSED)
{
	for (int seed = 0; seed < SEEDS; seed++) {
		g_auto(case_t) made = { 0 };
		g_autoptr(replay_result_t) first = NULL, second = NULL;
		double now;

		case_init(&made, seed);
		first = replay_run(&made.setup, &policy_spillway);
		now = job_at(&made, JOB_COUNT / 2)->submit;
		for (size_t i = 0; i < JOB_COUNT; i++)
			if (first->start[i] + job_at(&made, i)->run > now)
				job_at(&made, i)->run = job_at(&made, i)->limit;
		second = replay_run(&made.setup, &policy_spillway);
		for (size_t i = 0; i <= JOB_COUNT / 2; i++) {
			assert_close(second->predicted[i], first->predicted[i],
				     0);
			if (first->start[i] <= now)
				assert_close(second->start[i], first->start[i],
					     0);
		}
	}
}

static double erlang_wait(int servers, double load, double run)
{
	double blocked = 1;

	for (int i = 1; i <= servers; i++)
		blocked /= blocked + i / (load * servers);
	return blocked / (1 - load + load * blocked) * run /
	       (servers * (1 - load));
}

static void poisson_arrivals_wait_as_erlang_c_says(void **state G_GNUC_UNUSED)
{
	const workload_t workload = {
		.seed = 1, .jobs = 400000, .run = 3600, .load = 0.7, .skew = 1
	};
	g_autoptr(trace_t) trace = NULL;
	g_autoptr(sizes_t) sizes = sizes_new();
	g_autoptr(site_t) site = NULL;
	replay_setup_t setup = { 0 };

	assert_true(sizes_parse(sizes, "a=2,b=2", NULL));
	trace = generate_poisson(&workload, sizes);
	setup.trace = trace;
	site = site_of_pools(NULL, (const uint32_t *) sizes->cpus->data, 2);
	setup.site = site;
	setup.settings =
		settings_parse(GROUP, (const char *const *) sizes->names->pdata,
			       2, (listener_t){ hear, NULL });
	for (int pooled = 0; pooled < 2; pooled++) {
		g_autoptr(replay_result_t) result = replay_run(
			&setup, pooled ? &policy_multi : &policy_none);
		g_autofree summary_t *summary =
			summary_new(&setup, result, NULL);

		assert_close(summary->all.wait_mean,
			     erlang_wait(pooled ? 4 : 2, 0.7, 3600), 0.04);
		assert_close(summary->all.utilisation, 0.7, 0.01);
	}
	settings_free((settings_t *) setup.settings);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			no_policy_overcommits_starts_early_or_loses_a_job),
		cmocka_unit_test(
			a_guest_delays_no_planned_start_and_home_keeps_its_order),
		cmocka_unit_test(a_run_time_has_no_effect_before_the_job_ends),
		cmocka_unit_test(poisson_arrivals_wait_as_erlang_c_says),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
