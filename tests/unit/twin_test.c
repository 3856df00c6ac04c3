/* Schedules on real nodes that are small enough to work out by hand. */
#include "tests/unit/small_site.h"

#define WITH_GPUS ((node_kind_t){ .size = { 8, 8000, 2 } })

/* A job gives only what matters to its test. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* a is full until 100, b is idle, and then one more job comes to a. */
static lab_t lab_with_guest(node_kind_t home, node_kind_t receiver,
			    lab_job_t guest)
{
	lab_t lab = lab_new();

	lab.params = "spillway_routes=a>b";
	lab_nodes(&lab, "a", 1, home);
	lab_nodes(&lab, "b", 1, receiver);
	SUBMIT(&lab, A, 0, 100, home.size.cpus);
	lab_submit(&lab, guest);
	return lab;
}

static void backfill_plans_whole_nodes(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_new();

	/* The second job needs 6 CPUs at 100. The third would fit beside it. */
	lab_nodes(&lab, "a", 1, EIGHT);
	SUBMIT(&lab, A, 0, 100, 4);
	SUBMIT(&lab, A, 1, 50, 6);
	SUBMIT(&lab, A, 2, 500, 2);
	SUBMIT(&lab, A, 3, 90, 2);
	assert_runs(&lab, &policy_none, "a0 a100 a100 a3");
}

static void backfill_runs_in_cycles_and_only_so_deep(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_new();

	lab.site->backfill.interval = 30;
	lab_nodes(&lab, "a", 1, EIGHT);
	SUBMIT(&lab, A, 0, 1000, 4);
	SUBMIT(&lab, A, 1, 100, 8);
	SUBMIT(&lab, A, 2, 100, 8);
	SUBMIT(&lab, A, 3, 10, 1);
	assert_runs(&lab, &policy_none, "a0 a1000 a1100 a30");
	lab.site->backfill.depth = 2;
	assert_runs(&lab, &policy_none, "a0 a1000 a1100 a1200");
	lab.site->backfill = (backfill_options_t){ .interval = INFINITY };
	assert_runs(&lab, &policy_none, "a0 a1000 a1100 a1200");
}

static void
under_multi_each_partition_uses_up_the_depth(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_new();

	lab.params = "spillway_groups=a+b";
	lab.site->backfill.interval = 30;
	lab.site->backfill.depth = 2;
	lab_nodes(&lab, "a", 1, EIGHT);
	lab_nodes(&lab, "b", 1, EIGHT);
	SUBMIT(&lab, B, 0, 2000, 8);
	SUBMIT(&lab, A, 0, 1000, 4);
	SUBMIT(&lab, A, 1, 100, 8);
	SUBMIT(&lab, A, 2, 10, 1);
	assert_runs(&lab, &policy_none, "b0 a0 a1000 a30");
	assert_runs(&lab, &policy_multi, "b0 a0 a1000 a1100");
}

static void
an_array_or_a_user_takes_only_so_much_of_the_depth(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_new();
	backfill_options_t *options = &lab.site->backfill;

	*options = (backfill_options_t){ .interval = 30,
					 .window = INFINITY,
					 .depth = 2 };
	lab_nodes(&lab, "a", 1, EIGHT);
	SUBMIT(&lab, A, 0, 1000, 4);
	for (int task = 0; task < 3; task++)
		SUBMIT(&lab, A, 1, 100, 8, .user = "ada", .array = 7);
	SUBMIT(&lab, A, 2, 10, 1, .user = "bob");
	assert_runs(&lab, &policy_none, "a0 a1000 a1100 a1200 a1300");
	options->array_tasks = 1;
	assert_runs(&lab, &policy_none, "a0 a1000 a1100 a1200 a30");
	options->array_tasks = 0;
	options->depth_per_user = 1;
	assert_runs(&lab, &policy_none, "a0 a1000 a1100 a1200 a30");
}

static void a_start_beyond_the_window_keeps_no_nodes(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_new();

	lab_nodes(&lab, "a", 1, EIGHT);
	SUBMIT(&lab, A, 0, 1000, 4);
	SUBMIT(&lab, A, 1, 100, 8);
	SUBMIT(&lab, A, 2, 5000, 1);
	assert_runs(&lab, &policy_none, "a0 a1000 a1100");
	lab.site->backfill.window = 500;
	assert_runs(&lab, &policy_none, "a0 a5002 a2");
}

static void
memory_gpus_and_cores_can_each_fill_a_node(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_new();

	lab_nodes(&lab, "a", 1, EIGHT);
	lab_nodes(&lab, "b", 1, WITH_GPUS);
	lab_nodes(&lab, "c", 1,
		  (node_kind_t){ .size = { 4, 8000, 0 }, .threads = 2 });
	for (int i = 0; i < 2; i++) {
		SUBMIT(&lab, A, 0, 10, 1, .needs.memory = 5000);
		SUBMIT(&lab, B, 0, 10, 1, .needs.gpus = 2);
	}
	for (int i = 0; i < 3; i++)
		SUBMIT(&lab, C, 0, 10, 1);
	assert_runs(&lab, &policy_none, "a0 b0 a10 b10 c0 c0 c10");
}

static void
a_job_is_spread_only_if_it_was_free_to_be(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_new();

	lab_nodes(&lab, "a", 2, EIGHT);
	SUBMIT(&lab, A, 0, 100, 6, .needs.nodes = 1);
	SUBMIT(&lab, A, 0, 100, 6, .needs.nodes = 1);
	SUBMIT(&lab, A, 1, 10, 4, .needs.nodes = 1);
	SUBMIT(&lab, A, 2, 10, 4, .needs = { .nodes = 2, .asked_nodes = 1 });
	assert_runs(&lab, &policy_none, "a0 a0 a100 a2");
}

static void
a_job_of_few_nodes_gets_those_with_enough_gpus(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_new();

	lab_nodes(&lab, "a", 3, (node_kind_t){ .size = { 16, 8000, 1 } });
	lab_nodes(&lab, "a", 2, (node_kind_t){ .size = { 8, 8000, 4 } });
	SUBMIT(&lab, A, 0, 10, 4, .needs = { .nodes = 2, .gpus = 5 });
	/* No two nodes have so many, yet it ran: so it may take more nodes. */
	SUBMIT(&lab, A, 0, 10, 4, .needs = { .nodes = 2, .gpus = 9 });
	assert_runs(&lab, &policy_none, "a0 a10");
}

static void shared_nodes_count_once(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_new();

	lab.params = "spillway_routes=a>b";
	lab_nodes(&lab, "ab", 1, EIGHT);
	SUBMIT(&lab, A, 0, 100, 8);
	SUBMIT(&lab, A, 1, 100, 8);
	assert_runs(&lab, &policy_multi, "a0 a100");
	assert_int_equal(obstacle_of(&lab), REASON_SAME_NODES);
	lab_nodes(&lab, "b", 1, EIGHT);
	assert_runs(&lab, &policy_spillway, "a0 b1");
}

static void assert_nothing_moves(const lab_t *lab, reason_t reason)
{
	assert_int_equal(obstacle_of(lab), reason);
	for (const policy_t *const *policy = policy_table; *policy; policy++) {
		g_autoptr(replay_result_t) result = lab_run(lab, *policy);

		/* A scavenger partition has the nodes, but not the rules. */
		if (*policy != &policy_scavenger || reason == REASON_FEATURES ||
		    reason == REASON_MEMORY)
			assert_int_equal(result->partition[1], A);
	}
}

static void
no_policy_sends_a_job_to_nodes_that_cannot_run_it(void **state G_GNUC_UNUSED)
{
	const char *fast = g_intern_string("fast"),
		   *a100 = g_intern_string("a100");
	const node_kind_t home = { .size = { 8, 64000, 2 },
				   .features = fast,
				   .gpu_types = a100 };
	const struct {
		trace_needs_t needs;
		node_kind_t receiver;
		reason_t reason;
	} cases[] = {
		{ { .gpus = 1 }, EIGHT, REASON_FEATURES },
		{ { .gpus = 1, .gpu_type = a100 }, WITH_GPUS, REASON_FEATURES },
		{ { .constraint = fast }, EIGHT, REASON_FEATURES },
		{ { .memory = 9000, .nodes = 1 }, EIGHT, REASON_MEMORY },
		{ { .nodes = 1 }, { .size = { 2, 8000, 0 } }, REASON_SIZE },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_auto(lab_t) lab = lab_with_guest(
			home, cases[i].receiver,
			(lab_job_t){ A, 1, 50, 4, .needs = cases[i].needs });

		assert_nothing_moves(&lab, cases[i].reason);
	}
}

static void
no_policy_sends_a_job_past_a_partitions_rules(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab =
		lab_with_guest(EIGHT, EIGHT, (lab_job_t){ A, 1, 50, 4 });
	site_partition_t *receiver = site_partition(lab.site, B);

	assert_int_equal(obstacle_of(&lab), REASON_NONE);
	receiver->max_time = 49;
	assert_nothing_moves(&lab, REASON_TIME_LIMIT);
	receiver->max_time = 50;
	receiver->access.allow_accounts = "physics";
	assert_nothing_moves(&lab, REASON_ACCESS);
}

static void a_guest_is_no_worse_off(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab =
		lab_with_guest(EIGHT, EIGHT, (lab_job_t){ A, 1, 50, 4 });
	site_partition_t *receiver = site_partition(lab.site, B);

	receiver->billing.weights.cpus = 2;
	assert_int_equal(obstacle_of(&lab), REASON_DEARER);
	assert_runs(&lab, &policy_multi, "a0 b1");
	lab.params = "spillway_routes=a>b,spillway_allow=dearer";
	assert_int_equal(obstacle_of(&lab), REASON_NONE);
	receiver->whole_nodes = true;
	assert_int_equal(obstacle_of(&lab), REASON_MORE_CPUS);
}

static void a_guest_leaves_room_for_idle_gpus(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab =
		lab_with_guest(EIGHT, WITH_GPUS, (lab_job_t){ A, 1, 50, 4 });

	assert_int_equal(obstacle_of(&lab), REASON_IDLE_GPUS);
	site_partition(lab.site, B)->cpus_per_gpu = 2;
	assert_int_equal(obstacle_of(&lab), REASON_NONE);
}

static void a_guest_stays_for_its_users_sake(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_with_guest(
		EIGHT, EIGHT, (lab_job_t){ A, 1, 50, 4, .user = "ada" });

	lab.params = "spillway_routes=a>b,spillway_skip_users=ada";
	assert_int_equal(obstacle_of(&lab), REASON_OPTED_OUT);
	lab.params = "spillway_routes=a>b";
	g_array_index(lab.trace->jobs, trace_job_t, 1).name =
		trace_add_job_name(lab.trace, "nf-align");
	assert_int_equal(obstacle_of(&lab), REASON_OPTED_OUT);
}

static void
a_guest_must_have_left_before_a_planned_start(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_new();

	lab.params = "spillway_routes=a>b";
	lab_nodes(&lab, "a", 1, EIGHT);
	lab_nodes(&lab, "b", 1, EIGHT);
	SUBMIT(&lab, A, 0, 9000, 8);
	SUBMIT(&lab, B, 0, 100, 4);
	SUBMIT(&lab, B, 1, 100, 8);
	SUBMIT(&lab, A, 2, 90, 2);
	assert_runs(&lab, &policy_spillway, "a0 b0 b100 b2");
	lab.site->ending_margin = 30;
	assert_runs(&lab, &policy_spillway, "a0 b0 b100 b200");
}

static void a_higher_tier_preempts_as_the_mode_says(void **state G_GNUC_UNUSED)
{
	const struct {
		uint16_t mode;
		const char *starts;
		double extra_run, last_end;
	} cases[] = {
		{ 0, "b0 a100 b150", 0, 160 },
		{ CONF_PREEMPT_REQUEUE, "b160 a40 b90", 40, 260 },
		{ CONF_PREEMPT_CANCEL, "b0 a40 b90", -60, 100 },
		{ CONF_PREEMPT_SUSPEND, "b0 a40 b150", 0, 160 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_auto(lab_t) lab = lab_new();
		g_autoptr(replay_result_t) result = NULL;

		lab.site->preemption = PREEMPT_BY_TIER;
		lab.site->requeue_pause = 120;
		site_partition(lab.site, A)->tier = 2;
		site_partition(lab.site, B)->preempt_mode = cases[i].mode;
		lab_nodes(&lab, "ab", 1, EIGHT);
		SUBMIT(&lab, B, 0, 100, 8);
		SUBMIT(&lab, A, 40, 50, 1);
		SUBMIT(&lab, B, 41, 10,
		       8 - (cases[i].mode == CONF_PREEMPT_SUSPEND));
		result = lab_run(&lab, &policy_none);
		assert_starts(result, 3, cases[i].starts);
		assert_close(result->extra_run[0], cases[i].extra_run, 0);
		assert_close(result->last_end, cases[i].last_end, 0);
	}
}

static void fair_share_puts_a_light_user_first(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_new();

	lab_nodes(&lab, "a", 1, EIGHT);
	SUBMIT(&lab, A, 0, 1000, 8, .user = "heavy");
	SUBMIT(&lab, A, 1, 100, 8, .user = "heavy");
	SUBMIT(&lab, A, 2, 100, 8, .user = "light");
	assert_runs(&lab, &policy_none, "a0 a1000 a1100");
	lab.site->priority = (priority_options_t){ .is_multifactor = true,
						   .fair_share = 100000,
						   .age = 1000,
						   .max_age = 604800,
						   .half_life = 604800,
						   .period = 300,
						   .is_fair_tree = true,
						   .dampening = 1 };
	assert_runs(&lab, &policy_none, "a0 a1100 a1000");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(backfill_plans_whole_nodes),
		cmocka_unit_test(backfill_runs_in_cycles_and_only_so_deep),
		cmocka_unit_test(under_multi_each_partition_uses_up_the_depth),
		cmocka_unit_test(
			an_array_or_a_user_takes_only_so_much_of_the_depth),
		cmocka_unit_test(a_start_beyond_the_window_keeps_no_nodes),
		cmocka_unit_test(memory_gpus_and_cores_can_each_fill_a_node),
		cmocka_unit_test(a_job_is_spread_only_if_it_was_free_to_be),
		cmocka_unit_test(
			a_job_of_few_nodes_gets_those_with_enough_gpus),
		cmocka_unit_test(shared_nodes_count_once),
		cmocka_unit_test(
			no_policy_sends_a_job_to_nodes_that_cannot_run_it),
		cmocka_unit_test(no_policy_sends_a_job_past_a_partitions_rules),
		cmocka_unit_test(a_guest_is_no_worse_off),
		cmocka_unit_test(a_guest_leaves_room_for_idle_gpus),
		cmocka_unit_test(a_guest_stays_for_its_users_sake),
		cmocka_unit_test(a_guest_must_have_left_before_a_planned_start),
		cmocka_unit_test(a_higher_tier_preempts_as_the_mode_says),
		cmocka_unit_test(fair_share_puts_a_light_user_first),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
