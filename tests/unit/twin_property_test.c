/* Properties of replays on seeded random sites of real nodes. */
#include "tests/unit/small_site.h"

#include <unistd.h>

enum {
	SEEDS = 24,
	JOB_COUNT = 300,
	MOST_CPUS = 12 /* that one user may run, where there are limits */
};

static int pick(GRand *random, int count)
{
	return g_rand_int_range(random, 0, count);
}

static void add_nodes(lab_t *lab, GRand *random)
{
	static const char *const shared[] = { "a", "ab", "bc", "abc" };

	for (const char *name = "abc"; *name; name++)
		lab_nodes(
			lab, (char[]){ *name, 0 }, 2 + pick(random, 3),
			(node_kind_t){ .size = { 8, 8000, 2 * (*name == 'c') },
				       .threads = 1 + pick(random, 2) });
	lab_nodes(lab, shared[pick(random, 4)], 1 + pick(random, 2),
		  (node_kind_t){ .size = { 12, 20000, 0 },
				 .weight = pick(random, 2) });
	site_partition(lab->site, B)->max_time = 400;
}

static void add_jobs(lab_t *lab, GRand *random)
{
	static const char *const users[] = { "ada", "bob", "cy" };

	for (int i = 0, submit = 0; i < JOB_COUNT; i++) {
		lab_job_t job = { .home = pick(random, COUNT + 1) % COUNT,
				  .submit = submit += pick(random, 14),
				  .run = pick(random, 200),
				  .cpus = 1 + pick(random,
						   pick(random, 4) ? 6 : 16),
				  .user = users[pick(random, 3)],
				  .array = i / 10 % 2 * (i / 10) };

		job.limit = job.run + 1 + pick(random, 400);
		job.needs.memory = job.cpus * 250 * pick(random, 5);
		job.needs.nodes = job.cpus <= 8 && pick(random, 2);
		job.needs.gpus = job.home == C ? pick(random, 3) : 0;
		lab_submit(lab, job);
	}
}

static lab_t random_lab(int seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	lab_t lab = lab_new();

	add_nodes(&lab, random);
	add_jobs(&lab, random);
	return lab;
}

static void add_limits(site_t *site)
{
	g_autofree char *path = NULL,
			*text = g_strdup_printf(
				"Name|Priority|MaxTRESPU\ncapped|0|cpu=%d\n",
				MOST_CPUS);

	close(g_file_open_tmp(NULL, &path, NULL));
	assert_true(g_file_set_contents(path, text, -1, NULL));
	site->accounts =
		accounts_read((const char *[]){ path, NULL }, NULL, NULL);
	assert_non_null(site->accounts);
	unlink(path);
	site->enforces_limits = true;
	site_partition(site, A)->qos = g_intern_string("capped");
}

/* Cycles, depths, windows, fair share, preemption and limits, by the seed. */
static void add_slurms_ways(site_t *site, int seed)
{
	static const uint16_t modes[] = { CONF_PREEMPT_REQUEUE,
					  CONF_PREEMPT_SUSPEND,
					  CONF_PREEMPT_CANCEL };

	site->backfill =
		(backfill_options_t){ .interval = 30,
				      .window = seed % 3 ? 86400 : 300,
				      .resolution = 10,
				      .merges_ends = true,
				      .depth = seed % 5 ? 500 : 6,
				      .depth_per_user = seed % 7 ? 0 : 2,
				      .array_tasks = 3 };
	site->priority = (priority_options_t){ .is_multifactor = seed % 2,
					       .fair_share = 1000,
					       .age = 100,
					       .max_age = 600,
					       .half_life = 600,
					       .period = 60,
					       .is_fair_tree = true,
					       .dampening = 1 };
	if (seed % 4 < 2) {
		site->preemption = PREEMPT_BY_TIER;
		site->requeue_pause = 121;
		site_partition(site, B)->tier = 0;
		site_partition(site, B)->preempt_mode = modes[seed % 3];
	}
	if (seed % 8 > 3)
		add_limits(site);
}

/* What runs */

static const policy_t *watched_policy;

static resources_t held_by(const zone_t *zone, uint32_t job, int *nodes)
{
	resources_t held = { 0 };

	vector_each (running, zone->running)
		zone_each_part (part, zone, running) {
			if (running->job != job)
				break;
			held = resources_add(
				held, zone->table.jobs.items[part].amount);
			++*nodes;
		}
	return held;
}

static void assert_nodes_suffice(const zone_t *zone)
{
	for (int n = 0; n < zone->table.node_count; n++) {
		resources_t used = { 0 };

		zone_each_part_on (part, zone, n)
			used = resources_add(
				used, zone->table.jobs.items[part].amount);
		assert_true(resources_fit(used, zone->table.nodes[n].size));
	}
}

/* The limit is judged before the job's CPUs are rounded up to whole cores. */
static void assert_within_limit(const sim_t *sim, const zone_t *zone,
				uint32_t job)
{
	uint32_t others = 0;

	vector_each (running, zone->running)
		if (running->first_part >= 0 && running->job != job &&
		    sim->runs_in[running->job] == A &&
		    sim->jobs[running->job].user == sim->jobs[job].user)
			others += sim->jobs[running->job].cpus;
	assert_true(!others || others + sim->jobs[job].cpus <= MOST_CPUS);
}

static void check_start(sim_t *sim, uint32_t job, int partition)
{
	const trace_job_t *record = &sim->jobs[job];
	const trace_needs_t *needs = trace_needs(sim->setup->trace, record);
	const zone_t *zone = sim->partitions[partition].nodes->zone;
	int nodes = 0;
	resources_t held = held_by(zone, job, &nodes);

	assert_true(resources_fit(
		(resources_t){ record->cpus, needs->memory, needs->gpus },
		held));
	assert_true(!needs->nodes || nodes == 1);
	assert_true(
		partition == record->home ||
		watched_policy == &policy_scavenger ||
		record->limit <=
			site_partition(sim->setup->site, partition)->max_time);
	assert_nodes_suffice(zone);
	if (sim->setup->site->accounts && sim->runs_in[job] == A)
		assert_within_limit(sim, zone, job);
	if (watched_policy->started)
		watched_policy->started(sim, job, partition);
}

static void every_job_runs_and_gets_what_it_needs(void **state G_GNUC_UNUSED)
{
	size_t preemptions = 0;

	for (int seed = 0; seed < SEEDS; seed++) {
		g_auto(lab_t) lab = random_lab(seed);

		add_slurms_ways(lab.site, seed);
		for (const policy_t *const *policy = policy_table; *policy;
		     policy++) {
			policy_t watched = *(watched_policy = *policy);
			g_autoptr(replay_result_t) result = NULL;

			watched.started = check_start;
			result = lab_run(&lab, &watched);
			for (size_t i = 0; i < JOB_COUNT; i++)
				assert_true(result_wait(result, lab.trace, i) >=
					    0);
			preemptions += result->preemptions;
		}
	}
	assert_in_range(preemptions, 100, SIZE_MAX);
}

static void
so_it_does_with_recall_preemption_and_patience(void **state G_GNUC_UNUSED)
{
	size_t recalls = 0, queued_twice = 0;

	watched_policy = &policy_spillway;
	for (int seed = 0; seed < SEEDS; seed++) {
		g_auto(lab_t) lab = random_lab(seed);
		policy_t watched = policy_spillway;
		g_autoptr(replay_result_t) result = NULL;

		lab_nodes(&lab, "ab", seed % 3 ? 0 : 3, EIGHT);
		add_slurms_ways(lab.site, seed);
		lab.params =
			seed % 3
				? GROUP ",spillway_allow=preemptible+preempt,"
					"spillway_patience=1m"
				: "spillway_routes=c>a,spillway_via=b,spillway_"
				  "allow=preemptible,spillway_patience=1m";
		watched.started = check_start;
		result = lab_run(&lab, &watched);
		for (size_t i = 0; i < JOB_COUNT; i++)
			assert_true(result_wait(result, lab.trace, i) >= 0);
		recalls += result->recalls;
		queued_twice += result->queued_twice;
	}
	assert_in_range(recalls, 10, SIZE_MAX);
	assert_in_range(queued_twice, 10, SIZE_MAX);
}

/* A second backfill, which tries every time at which anything ends. */

typedef struct {
	const sim_t *sim;
	const plan_t *plan;
	size_t before; /* the reservations that count */
} slow_t;

static double end_of(const slow_t *slow, const reservation_t *reservation)
{
	return reservation->start +
	       asks_limit(slow->sim->asks, reservation->job);
}

static bool is_reserved(const slow_t *slow, int node, double from, double until)
{
	for (size_t i = 0; i < slow->before; i++) {
		const reservation_t *other = &slow->plan->reservations.items[i];

		for (size_t j = 0; j < other->node_count; j++)
			if (slow->plan->nodes.items[other->first_node + j] ==
				    node &&
			    other->start < until && end_of(slow, other) > from)
				return true;
	}
	return false;
}

static bool fits_at(const slow_t *slow, const ask_t *ask, double time)
{
	const zone_t *zone = slow->sim->partitions[ask->partition].nodes->zone;
	tally_t tally = { 0 };

	node_set_each (n, ask->nodes) {
		resources_t free = zone->table.nodes[n].size;

		zone_each_part_on (part, zone, n)
			if (zone->parts.items[part].end > time)
				free = resources_sub(
					free,
					zone->table.jobs.items[part].amount);
		if (!is_reserved(slow, n, time, time + ask->limit))
			tally_add(&tally,
				  usable_share(&ask->request,
					       &zone->table.nodes[n], free));
	}
	return request_met(&ask->request, &tally);
}

static double slow_start(const slow_t *slow, uint32_t job, int partition)
{
	const zone_t *zone = slow->sim->partitions[partition].nodes->zone;
	double start = INFINITY;
	ask_t ask;

	ask_of(slow->sim->asks, job, partition, &ask);
	if (fits_at(slow, &ask, slow->sim->now))
		return slow->sim->now;
	vector_each (running, zone->running)
		if (running->first_part >= 0 && running->end < start &&
		    fits_at(slow, &ask, running->end))
			start = running->end;
	for (size_t i = 0; i < slow->before; i++) {
		double end = end_of(slow, &slow->plan->reservations.items[i]);

		if (end < start && fits_at(slow, &ask, end))
			start = end;
	}
	return start;
}

static size_t plans_checked, guests_checked;

/* As each plan is made afresh, and as it is once a guest has entered it. */
static void check_plan(sim_t *sim, const zone_t *zone, size_t *checked)
{
	slow_t slow = { sim, backfill_plan(&sim->scheduler.backfill, zone), 0 };

	for (; slow.before < MIN(slow.plan->reservations.count, 12);
	     slow.before++) {
		const reservation_t *planned =
			&slow.plan->reservations.items[slow.before];
		double start =
			slow_start(&slow, planned->job, planned->partition);

		assert_true(start > sim->now);
		assert_close(planned->start, start, 0);
		++*checked;
	}
}

static void check_guest(sim_t *sim, uint32_t job, int partition)
{
	if (partition != sim->jobs[job].home)
		check_plan(sim, sim->partitions[partition].nodes->zone,
			   &guests_checked);
}

static void settle_and_check(sim_t *sim)
{
	policy_spillway.settled(sim);
	vector_each (zone, sim->zones.all) {
		while (backfill_plan_more(&sim->scheduler.backfill, zone,
					  sim->now))
			continue;
		check_plan(sim, zone, &plans_checked);
	}
}

static void each_planned_start_is_the_earliest_and_no_guest_delays_it(
	void **state G_GNUC_UNUSED)
{
	policy_t watched = policy_spillway;

	watched.started = check_guest;
	watched.settled = settle_and_check;
	for (int seed = 0; seed < SEEDS / 2; seed++) {
		g_auto(lab_t) lab = random_lab(seed);

		replay_result_free(lab_run(&lab, &watched));
	}
	assert_in_range(plans_checked, 10000, SIZE_MAX);
	assert_in_range(guests_checked, 100, SIZE_MAX);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_job_runs_and_gets_what_it_needs),
		cmocka_unit_test(
			so_it_does_with_recall_preemption_and_patience),
		cmocka_unit_test(
			each_planned_start_is_the_earliest_and_no_guest_delays_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
