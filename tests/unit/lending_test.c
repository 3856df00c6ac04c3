/* Guest partitions, recall and second queues, in schedules worked out by hand.
 */
#include "tests/unit/small_site.h"

#define VIA "spillway_routes=a>b,spillway_via=c"
#define RECALL VIA ",spillway_allow=preemptible"

/* A job gives only what matters to its test. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* a has one node. b has two, and c lies over those of them that are given. */
static lab_t lab_of_three(const char *params, int shared)
{
	lab_t lab = lab_new();

	lab.params = params;
	lab_nodes(&lab, "a", 1, EIGHT);
	lab_nodes(&lab, "bc", shared, EIGHT);
	lab_nodes(&lab, "b", 2 - shared, EIGHT);
	return lab;
}

static void let_b_preempt_c(lab_t *lab)
{
	lab->site->preemption = PREEMPT_BY_TIER;
	lab->site->requeue_pause = 121;
	site_partition(lab->site, C)->tier = 0;
	site_partition(lab->site, C)->preempt_mode = CONF_PREEMPT_REQUEUE;
}

/* b is closed, and c is its guest partition. a is full until 1000. */
static lab_t lab_with_guest_partition(const char *params, int shared)
{
	lab_t lab = lab_of_three(params, shared);

	site_partition(lab.site, B)->access.allow_groups = "owners";
	site_partition(lab.site, C)->is_closed = true;
	site_partition(lab.site, C)->is_drained = true;
	SUBMIT(&lab, A, 0, 1000, 8);
	return lab;
}

static void
guests_get_the_nodes_that_both_partitions_have(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_with_guest_partition(VIA, 1);

	SUBMIT(&lab, A, 1, 100, 8);
	SUBMIT(&lab, A, 2, 100, 8);
	assert_runs(&lab, &policy_spillway, "a0 b1 b101");
	assert_runs(&lab, &policy_multi, "a0 a1000 a1100");
	lab.params = "spillway_routes=a>b";
	assert_int_equal(obstacle_of(&lab), REASON_ACCESS);
}

static void
the_terms_are_those_of_the_guest_partition(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_with_guest_partition(VIA, 2);

	SUBMIT(&lab, A, 1, 100, 8);
	site_partition(lab.site, B)->max_time = 10;
	assert_int_equal(obstacle_of(&lab), REASON_NONE);
	site_partition(lab.site, C)->max_time = 10;
	assert_int_equal(obstacle_of(&lab), REASON_TIME_LIMIT);
	site_partition(lab.site, C)->is_drained = false;
	assert_int_equal(obstacle_of(&lab), REASON_GUEST_PARTITION);
	site_partition(lab.site, B)->is_down = true;
	assert_int_equal(obstacle_of(&lab), REASON_RECEIVER_DOWN);
}

static void
a_guest_that_can_be_recalled_needs_no_hole(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_with_guest_partition(RECALL, 2);

	/* b keeps its idle node from 500 on. Nothing is known of the guest. */
	let_b_preempt_c(&lab);
	lab.guess = GUESS_NEAREST;
	SUBMIT(&lab, B, 0, 500, 8);
	SUBMIT(&lab, B, 1, 100, 16);
	SUBMIT(&lab, A, 2, 50, 8, .limit = 1000000, .user = "ada");
	assert_runs(&lab, &policy_spillway, "a0 b0 b500 b2");
	lab.site->exempts_for_a_time = true;
	assert_runs(&lab, &policy_spillway, "a0 b0 b500 b600");
	lab.params = VIA;
	assert_int_equal(obstacle_of(&lab), REASON_PREEMPTIBLE);
}

static void
a_guest_keeps_off_a_node_that_is_wanted_back(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_with_guest_partition(RECALL, 2);

	let_b_preempt_c(&lab);
	SUBMIT(&lab, B, 0, 50, 8);
	SUBMIT(&lab, B, 1, 10000, 16);
	SUBMIT(&lab, A, 2, 700, 8);
	assert_runs(&lab, &policy_spillway, "a0 b0 b50 a1000");
	assert_int_equal(obstacle_of(&lab), REASON_WANTED_BACK);
}

static void a_recalled_guest_goes_home_with_its_age(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_with_guest_partition(RECALL, 2);
	g_autoptr(replay_result_t) result = NULL;

	let_b_preempt_c(&lab);
	lab.site->priority = (priority_options_t){ .is_multifactor = true,
						   .age = 100000,
						   .max_age = 10000,
						   .period = 60,
						   .dampening = 1 };
	SUBMIT(&lab, A, 1, 500, 8);
	SUBMIT(&lab, B, 301, 5000, 16);
	SUBMIT(&lab, A, 310, 10, 8);
	result = lab_run(&lab, &policy_spillway);
	assert_starts(result, 4, "a0 a1000 b301 a1500");
	assert_int_equal(result->recalls, 1);
	assert_close(result->lost_work, 300 * 8, 0);
	/* Slurm's own requeue makes it the younger. */
	assert_runs(&lab, &policy_scavenger, "a0 a1010 b301 a1000");
}

static void a_scavenger_may_span_the_receivers(void **state G_GNUC_UNUSED)
{
	const cluster_t cluster = { "spillway_routes=a>b+c",
				    .cpus = { 4, 2, 2 } };
	g_autoptr(replay_result_t) result = run(
		&policy_scavenger, cluster,
		JOBS({ A, 0, 1000, 4 }, { A, 1, 100, 4 }, { C, 11, 20, 1 }));

	/* It is requeued at 11, and may start again two minutes later. */
	assert_starts(result, 3, "a0 b132 c11");
	assert_int_equal(result->recalls, 1);
	assert_close(result->lost_work, 10 * 4, 0);
}

static void pools_get_a_guest_partition_for_recall(void **state G_GNUC_UNUSED)
{
	cluster_t cluster = { "spillway_routes=a>b", .cpus = { 1, 1, 1 } };
	const job_t jobs[] = { { A, 0, 1000, 1 },
			       { A, 1, 100, 1 },
			       { B, 11, 20, 1 } };

	assert_schedule(&policy_spillway, cluster, jobs, 3, "a0 b1 b101");
	cluster.params = "spillway_routes=a>b,spillway_allow=preemptible";
	assert_schedule(&policy_spillway, cluster, jobs, 3, "a0 b132 b11");
}

static void
a_guest_preempts_only_where_there_is_no_idle_room(void **state G_GNUC_UNUSED)
{
	g_auto(lab_t) lab = lab_of_three("spillway_routes=a>b", 2);
	g_autoptr(replay_result_t) result = NULL;

	/* The scavenger c has one node of b, and a job that waits for both. */
	let_b_preempt_c(&lab);
	SUBMIT(&lab, A, 0, 5000, 8);
	SUBMIT(&lab, C, 0, 1000, 8);
	SUBMIT(&lab, C, 0, 100, 16);
	SUBMIT(&lab, A, 10, 2000, 8);
	SUBMIT(&lab, A, 20, 2000, 8);
	assert_runs(&lab, &policy_spillway, "a0 c0 c1000 b1100 b1100");
	lab.params = "spillway_routes=a>b,spillway_allow=preempt";
	result = lab_run(&lab, &policy_spillway);
	assert_starts(result, 5, "a0 c2010 c3010 b10 b20");
	assert_int_equal(result->preemptions, 1);
	assert_int_equal(result->recalls, 0);
	assert_int_equal(result->queued_twice, 1);
}

static void
patience_drains_a_receiver_for_a_wide_job(void **state G_GNUC_UNUSED)
{
	cluster_t cluster = { "spillway_routes=a>b", .cpus = { 2, 2, 1 } };
	/* b is never empty, since each of its jobs starts before the last ends.
	 */
	const job_t jobs[] = { { A, 0, 9000, 2 },
			       { B, 0, 1000, 1 },
			       { A, 1, 100, 2 },
			       { B, 500, 1000, 1 },
			       { B, 1100, 9000, 1 } };
	g_autoptr(replay_result_t) result = NULL;

	assert_schedule(&policy_spillway, cluster, jobs, 5,
			"a0 b0 a9000 b500 b1100");
	cluster.params = "spillway_routes=a>b,spillway_patience=10m";
	result = run(&policy_spillway, cluster, jobs, 5);
	assert_starts(result, 5, "a0 b0 b1500 b500 b1600");
	assert_int_equal(result->queued_twice, 1);
	assert_int_equal(result->most_queued_twice, 1);
}

static void
a_job_with_several_homes_takes_the_routes_of_each(void **state G_GNUC_UNUSED)
{
	const trace_needs_t both = { .partitions = "a,b" };
	g_auto(lab_t) lab = lab_new();

	lab.params = "spillway_routes=a>b/b>c";
	for (const char *name = "abc"; *name; name++)
		lab_nodes(&lab, (char[]){ *name, 0 }, 1, EIGHT);
	SUBMIT(&lab, A, 0, 1000, 8);
	SUBMIT(&lab, A, 1, 500, 8, .needs = both);
	SUBMIT(&lab, A, 2, 100, 8, .needs = both);
	assert_runs(&lab, &policy_none, "a0 b1 b501");
	assert_runs(&lab, &policy_spillway, "a0 b1 c2");
	assert_int_equal(obstacle_of(&lab), REASON_MULTI_PARTITION);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			guests_get_the_nodes_that_both_partitions_have),
		cmocka_unit_test(the_terms_are_those_of_the_guest_partition),
		cmocka_unit_test(a_guest_that_can_be_recalled_needs_no_hole),
		cmocka_unit_test(a_guest_keeps_off_a_node_that_is_wanted_back),
		cmocka_unit_test(a_recalled_guest_goes_home_with_its_age),
		cmocka_unit_test(a_scavenger_may_span_the_receivers),
		cmocka_unit_test(pools_get_a_guest_partition_for_recall),
		cmocka_unit_test(
			a_guest_preempts_only_where_there_is_no_idle_room),
		cmocka_unit_test(patience_drains_a_receiver_for_a_wide_job),
		cmocka_unit_test(
			a_job_with_several_homes_takes_the_routes_of_each),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
