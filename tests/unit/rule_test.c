#include "tests/unit/unit.h"

#include <glib.h>

#include "model/rule.h"

#define NOW 1e9

enum {
	A,
	B,
	C,
	COUNT,
	QUEUE_SPACE = 100000
};

/* Three partitions of 10 CPUs, of which a is full. */
static struct {
	settings_t *settings;
	rule_t *rule;
	partition_view_t views[COUNT];
	waiting_job_t queues[COUNT][QUEUE_SPACE];
	reason_t answers[COUNT]; /* the host's, per receiver */
	int asked, patience;
	char log[256];
} world;

static void hear(void *context G_GNUC_UNUSED, complaint_t kind G_GNUC_UNUSED,
		 const char *text)
{
	fail_msg("%s", text);
}

static void set_up(const char *options)
{
	static const char *const names[COUNT] = { "a", "b", "c" };
	g_autofree char *params =
		g_strconcat("spillway_groups=*,", options, NULL);

	rule_free(world.rule);
	settings_free(world.settings);
	world.settings = settings_parse(params, names, COUNT,
					(listener_t){ hear, NULL });
	world.rule = rule_create(world.settings);
	world.patience = INT_MAX;
	for (int i = 0; i < COUNT; i++) {
		world.answers[i] = REASON_NONE;
		world.views[i] = (partition_view_t){
			.up = true,
			.capacity.cpus = 10,
			.allocated.cpus = i == A ? 10 : 0,
			.queue = world.queues[i],
			.knobs = settings_knobs(&world.settings->partitions[i],
						KNOBS_UNTUNED, 10),
		};
	}
}

/* Its id is its place in the queue. */
static waiting_job_t *submit(int home, double cpus, float predicted)
{
	partition_view_t *view = &world.views[home];
	waiting_job_t *job = &view->queue[view->queue_length];

	*job = (waiting_job_t){ .need.cpus = cpus,
				.eligible = NOW,
				.limit = 3600,
				.predicted = predicted,
				.id = view->queue_length++,
				.tasks = 1 };
	return job;
}

static void note(const move_t *move, const char *suffix)
{
	size_t used = strlen(world.log);

	g_snprintf(world.log + used, sizeof(world.log) - used, "%s%c%u>%c%s",
		   used ? " " : "", 'a' + move->from, move->job->id,
		   move->to < 0 ? '*' : 'a' + move->to, suffix);
}

static reason_t start(void *context G_GNUC_UNUSED, const move_t *move)
{
	world.asked++;
	/* This refusal stands only until the rule permits what it is about. */
	if (rule_allowance_for(world.answers[move->to]) &
	    world.settings->partitions[move->to].allow & ~move->withheld) {
		note(move, "");
		return REASON_NONE;
	}
	if (!world.answers[move->to])
		note(move, "");
	return world.answers[move->to];
}

static bool exhausted(void *context G_GNUC_UNUSED)
{
	return world.patience-- <= 0;
}

/* The moves of one pass, as in "a0>b a1>c". */
static const char *pass(void)
{
	world.log[0] = '\0';
	world.asked = 0;
	rule_pass(world.rule, world.views, NOW,
		  &(rule_host_t){ .start = start, .exhausted = exhausted });
	return world.log;
}

static void note_reason(void *context G_GNUC_UNUSED, const move_t *move,
			reason_t reason)
{
	g_autofree char *suffix = g_strconcat(":", reason_code(reason), NULL);

	note(move, suffix);
}

static const char *explain(void)
{
	world.log[0] = '\0';
	rule_explain(world.rule, world.views, NOW, A, 10, note_reason, NULL);
	return world.log;
}

static void only_jobs_past_t2_are_on_offer(void **state G_GNUC_UNUSED)
{
	set_up("spillway_t2=120%");
	for (int i = 0; i < 4; i++)
		submit(A, 1, 60);
	assert_close(rule_level(&world.views[A]), 1.4, 1e-12);
	assert_string_equal(pass(), "a2>b a3>b");
	assert_string_equal(explain(), "a0>*:below_t2 a1>*:below_t2");
	assert_close(world.views[B].allocated.cpus, 2, 0);
	assert_close(world.views[B].lent.cpus, 2, 0);
}

static void a_tuned_t2_yields_where_no_job_ends(void **state G_GNUC_UNUSED)
{
	static const char *const options[] = { "", "spillway_t2=300%" };

	for (int fixed = 0; fixed <= 1; fixed++) {
		set_up(options[fixed]);
		world.views[A].knobs.t2 = 3;
		world.views[A].last_ended = NOW - 59;
		submit(A, 1, 60);
		assert_string_equal(pass(), "");
		world.views[A].last_ended = NOW - 60;
		assert_string_equal(pass(), fixed ? "" : "a0>b");
	}
}

static void a_move_can_take_later_jobs_off_offer(void **state G_GNUC_UNUSED)
{
	set_up("spillway_t2=120%");
	submit(A, 5, 1);
	submit(A, 2, 2);
	submit(A, 1, 3);
	assert_string_equal(pass(), "a0>b a2>b");
}

static void
a_stuck_job_is_on_offer_unless_t2_is_fixed_above_100(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = { { "", "a0>b" },
						{ "spillway_t2=100%", "a0>b" },
						{ "spillway_t2=110%", "" } };

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		waiting_job_t *job;

		set_up(cases[i][0]);
		world.views[A].allocated.cpus = 2;
		job = submit(A, 1, 60);
		job->eligible = NOW - 60;
		assert_string_equal(pass(), "");
		job->failed_at_home = true;
		job->eligible = NOW - 59;
		assert_string_equal(pass(), "");
		job->eligible = NOW - 60;
		assert_string_equal(pass(), cases[i][1]);
	}
}

static void a_receiver_fills_to_t1_and_no_further(void **state G_GNUC_UNUSED)
{
	set_up("spillway_t1@b=70%,spillway_t1@c=300%");
	submit(A, 7, 1);
	submit(A, 1, 2)->tasks = 20;
	pass();
	assert_close(world.views[B].allocated.cpus, 7, 0);
	assert_close(world.views[C].allocated.cpus, 10, 0);
	assert_int_equal(world.queues[A][1].tasks, 10);
	assert_string_equal(explain(), "a1>b:above_t1 a1>c:above_t1");
}

static void receivers_keep_their_own_limits(void **state G_GNUC_UNUSED)
{
	set_up("spillway_max_lend@b=30%,spillway_max_guest_time@c=59m");
	submit(A, 2, 1)->tasks = 2;
	assert_string_equal(pass(), "a0>b");
	assert_string_equal(explain(), "a0>b:max_lend a0>c:guest_time");
}

static void
nothing_enters_or_leaves_a_partition_that_is_down(void **state G_GNUC_UNUSED)
{
	set_up("");
	submit(A, 1, 1);
	world.views[A].up = false;
	assert_string_equal(pass(), "");
	assert_string_equal(explain(), "a0>*:home_down");
	world.views[A].up = true;
	world.views[B].up = false;
	assert_string_equal(explain(), "a0>b:receiver_down a0>c:none");
	assert_string_equal(pass(), "a0>c");
}

static void a_fixed_v_is_a_hard_limit(void **state G_GNUC_UNUSED)
{
	set_up("spillway_neighbours=1");
	world.views[B].allocated.cpus = 10;
	submit(A, 1, 1)->eligible = 0;
	assert_string_equal(pass(), "");
	assert_string_equal(explain(), "a0>b:above_t1 a0>c:not_neighbour");
}

static void
a_tuned_v_limits_the_probes_of_a_fresh_job(void **state G_GNUC_UNUSED)
{
	set_up("");
	world.views[A].knobs.neighbours = 1;
	world.answers[B] = REASON_PLANNED;
	submit(A, 1, 1);
	assert_string_equal(pass(), "");
	assert_string_equal(explain(), "a0>b:none a0>c:not_neighbour");
	world.queues[A][0].eligible = NOW - 60;
	assert_string_equal(pass(), "a0>c");

	world.views[B].allocated.cpus = 10;
	submit(A, 1, 1);
	assert_string_equal(pass(), "a1>c");
}

static void the_shortest_goes_first_unless_the_site_wants_its_order(
	void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = { { "", "a1>b a2>b a0>b" },
						{ "spillway_order=priority",
						  "a0>b a1>b a2>b" } };

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		set_up(cases[i][0]);
		submit(A, 1, 300);
		submit(A, 1, 100)->eligible = NOW - 5;
		submit(A, 1, 200)->eligible = NOW - 9;
		assert_string_equal(pass(), cases[i][1]);
	}
}

static void a_long_wait_makes_up_for_a_long_run(void **state G_GNUC_UNUSED)
{
	set_up("");
	submit(A, 1, 3000)->eligible = NOW - 21 * 86400;
	submit(A, 1, 1000);
	submit(A, 1, 500);
	assert_string_equal(pass(), "a2>b a0>b a1>b");
}

static void
a_scout_goes_early_but_not_its_whole_array(void **state G_GNUC_UNUSED)
{
	waiting_job_t *array;

	set_up("");
	submit(A, 1, 300);
	array = submit(A, 1, 1000);
	array->tasks = array->peers = 4;
	assert_string_equal(pass(), "a1>b a0>b a1>b a1>b a1>b");
}

static void a_hole_comes_first_then_quiet_owners_then_the_tightest_fit(
	void **state G_GNUC_UNUSED)
{
	set_up("");
	world.views[C].allocated.cpus = 3;
	submit(A, 1, 1);
	assert_string_equal(pass(), "a0>c");
	world.views[C].last_submitted = NOW - 10;
	world.views[B].last_submitted = NOW - 7200;
	submit(A, 1, 1);
	assert_string_equal(pass(), "a1>b");
	submit(C, 10, 1)->pinned = true;
	submit(A, 1, 1);
	assert_string_equal(pass(), "a2>c");
}

static void
only_a_resource_that_a_job_needs_puts_it_on_offer(void **state G_GNUC_UNUSED)
{
	set_up("");
	world.views[A].capacity = (resources_t){ 10, 100, 2 };
	world.views[A].allocated = (resources_t){ 2, 10, 2 };
	world.views[C].capacity = world.views[A].capacity;
	submit(A, 1, 1)->need.gpus = 1;
	submit(A, 1, 2);
	submit(A, 1, 3)->need.memory = 95;
	assert_string_equal(
		explain(),
		"a0>b:above_t1 a0>c:none a1>*:below_t2 a2>b:none a2>c:none");
	assert_string_equal(pass(), "a0>c a2>c");
}

static void pinned_jobs_are_demand_and_stay(void **state G_GNUC_UNUSED)
{
	set_up("");
	world.views[A].allocated.cpus = 5;
	submit(A, 5, 1)->pinned = true;
	submit(A, 1, 2);
	submit(A, 1, 3)->pinned = true;
	assert_string_equal(pass(), "a1>b");
}

static void skipped_jobs_are_demand_and_may_move(void **state G_GNUC_UNUSED)
{
	waiting_job_t *skipped;

	set_up("");
	world.views[A].allocated.cpus = 5;
	submit(A, 5, 1)->skipped = true;
	submit(A, 1, 2);
	skipped = submit(A, 1, 3);
	skipped->skipped = true;
	assert_string_equal(pass(), "a1>b");
	assert_null(strstr(explain(), "opted_out"));
	skipped->skipped = false;
	assert_string_equal(pass(), "a2>b");
}

static void on_arrival_a_job_has_one_offer(void **state G_GNUC_UNUSED)
{
	set_up("spillway_offer=arrival");
	submit(A, 1, 1)->offered = true;
	submit(A, 1, 2);
	assert_string_equal(pass(), "a1>b");
	assert_string_equal(explain(), "a0>*:offered_once");
}

static void
a_donor_drains_to_below_t2_by_its_hysteresis(void **state G_GNUC_UNUSED)
{
	set_up("spillway_t2=150%,spillway_hysteresis=30%");
	submit(A, 1, 1)->tasks = 5;
	assert_string_equal(pass(), "");
	assert_false(world.views[A].donor);
	world.queues[A][0].tasks = 6;
	assert_string_equal(pass(), "a0>b a0>b a0>b a0>b");
	assert_false(world.views[A].donor);
}

static void a_refusal_sends_the_job_on_unless_it_is_about_the_job(
	void **state G_GNUC_UNUSED)
{
	set_up("");
	submit(A, 1, 1);
	world.answers[B] = REASON_STARTS_AT_HOME;
	assert_string_equal(pass(), "");
	assert_int_equal(world.asked, 1);
	world.answers[B] = REASON_ACCESS;
	assert_string_equal(pass(), "a0>c");
}

static void a_pass_stops_when_the_host_is_exhausted(void **state G_GNUC_UNUSED)
{
	set_up("");
	submit(A, 1, 1)->tasks = 9;
	world.patience = 2;
	assert_string_equal(pass(), "a0>b a0>b");
}

static void a_deep_queue_is_not_offered_job_by_job(void **state G_GNUC_UNUSED)
{
	set_up("");
	world.views[B].allocated.cpus = 8;
	world.views[C].allocated.cpus = 10;
	for (int i = 0; i < QUEUE_SPACE; i++)
		submit(A, 1, QUEUE_SPACE - i);
	assert_string_equal(pass(), "a99999>b a99998>b");
	assert_in_range(INT_MAX - world.patience, 2, QUEUE_SPACE / 50);
	world.patience = INT_MAX;
	assert_string_equal(pass(), "");
	assert_int_equal(world.patience, INT_MAX);

	/* Idle CPUs are no room without memory. */
	world.views[B].allocated = (resources_t){ 0, 100, 0 };
	world.views[B].capacity.memory = 100;
	for (int i = 0; i < QUEUE_SPACE; i++)
		world.queues[A][i].need.memory = 1;
	assert_string_equal(pass(), "");
	assert_int_equal(world.patience, INT_MAX);
}

static void
the_shortest_goes_first_only_among_like_priorities(void **state G_GNUC_UNUSED)
{
	static const float standings[] = { 4000, 3000, 1000, 0, 1500 };

	set_up("spillway_neighbours=1");
	for (size_t i = 0; i < G_N_ELEMENTS(standings); i++)
		submit(A, 1, 1000 - 100.0F * i)->standing = standings[i];
	assert_string_equal(pass(), "a1>b a0>b a4>b a2>b a3>b");
}

static void
the_cheaper_receiver_is_asked_first_whatever_v_is(void **state G_GNUC_UNUSED)
{
	set_up("");
	world.views[A].knobs.neighbours = 1;
	world.views[B].price = (resources_t){ 1, 0.5, 0 };
	world.views[C].price = (resources_t){ 2, 0, 0 };
	submit(A, 1, 60);
	submit(A, 1, 70)->need.memory = 4;
	assert_string_equal(pass(), "a0>b a1>c");
}

static void what_is_allowed_is_a_last_resort(void **state G_GNUC_UNUSED)
{
	static const struct {
		reason_t b, c;
		const char *moves;
	} cases[] = {
		{ REASON_DEARER, REASON_NONE, "a0>c" },
		{ REASON_PREEMPTIBLE, REASON_DEARER, "a0>c" },
		{ REASON_ASLEEP, REASON_PREEMPTIBLE, "a0>b" },
		{ REASON_NO_NODES, REASON_PREEMPTIBLE, "a0>c" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		set_up("spillway_allow=dearer+preemptible+power_up");
		world.answers[B] = cases[i].b;
		world.answers[C] = cases[i].c;
		submit(A, 1, 60);
		assert_string_equal(pass(), cases[i].moves);
	}
}

static void
the_t2_in_force_is_the_one_that_jobs_move_by(void **state G_GNUC_UNUSED)
{
	waiting_job_t *job;
	move_t move;

	set_up("");
	world.views[A].knobs.t2 = 2.26;
	world.views[A].last_ended = NOW - 10;
	job = submit(A, 1, 60);
	move = (move_t){ .job = job, .from = A, .to = B };
	assert_close(
		rule_knobs_in_force(world.settings, world.views, NOW, A).t2,
		2.26, 0);
	assert_close(rule_t2_for(world.settings, world.views, NOW, &move), 2.26,
		     0);
	assert_close(
		rule_knobs_in_force(world.settings, world.views, NOW + 50, A)
			.t2,
		1, 0);
	assert_close(rule_t2_for(world.settings, world.views, NOW + 50, &move),
		     1, 0);
	job->eligible = NOW - 60;
	job->failed_at_home = true;
	assert_close(
		rule_knobs_in_force(world.settings, world.views, NOW, A).t2, 1,
		0);
	assert_close(rule_t2_for(world.settings, world.views, NOW, &move), 1,
		     0);
}

static void a_job_with_several_homes_counts_in_part(void **state G_GNUC_UNUSED)
{
	set_up("");
	submit(A, 4, 60)->homes = 2;
	assert_close(rule_level(&world.views[A]), 1.2, 1e-12);
	assert_string_equal(pass(), "a0>b");
	assert_close(world.views[B].allocated.cpus, 4, 0);
}

static void
a_job_that_queues_twice_stays_and_counts_as_lent(void **state G_GNUC_UNUSED)
{
	set_up("spillway_max_lend=50%");
	submit(A, 4, 60)->queued_twice = true;
	submit(A, 2, 60);
	view_add_incoming(&world.views[B], (resources_t){ .cpus = 4 });
	assert_string_equal(explain(),
			    "a0>*:queued_twice a1>b:max_lend a1>c:none");
	assert_string_equal(pass(), "a1>c");
}

/* b has no idle node. */
static reason_t start_or_preempt(void *context G_GNUC_UNUSED,
				 const move_t *move)
{
	if (move->to == B && move->way == WAY_START)
		return REASON_NO_NODES;
	note(move, move->way == WAY_PREEMPT ? "!" : "");
	return REASON_NONE;
}

static void idle_room_goes_before_preemption(void **state G_GNUC_UNUSED)
{
	set_up("spillway_allow=preempt");
	world.views[B].preemptable.cpus = 10;
	world.views[B].incoming_count = 20; /* that wait their turn */
	world.views[C].allocated.cpus = 6;
	for (int i = 0; i < 5; i++)
		submit(A, 4, 60);
	world.log[0] = '\0';
	assert_int_equal(rule_pass(world.rule, world.views, NOW,
				   &(rule_host_t){ .start = start_or_preempt }),
			 3);
	assert_string_equal(world.log, "a0>c a1>b! a2>b!");
	assert_close(world.views[B].incoming.cpus, 8, 0);
	assert_close(world.views[B].allocated.cpus, 0, 0);
}

/* It would fill b, whose owners preempt guests and have just submitted. */
static waiting_job_t *submit_long_guest(void)
{
	waiting_job_t *job;

	set_up("spillway_allow=preemptible");
	world.views[C].up = false;
	world.views[B].recalls = true;
	world.views[B].last_submitted = NOW - 60;
	job = submit(A, 10, 86400);
	job->limit = INFINITY;
	job->informed = true;
	return job;
}

static void a_long_guest_leaves_room_for_busy_owners(void **state G_GNUC_UNUSED)
{
	submit_long_guest();
	assert_string_equal(explain(), "a0>b:wanted_back a0>c:receiver_down");
	submit_long_guest()->need.cpus = 7;
	assert_string_equal(pass(), "a0>b");
	submit_long_guest()->predicted = 3600;
	assert_string_equal(pass(), "a0>b");
	submit_long_guest();
	world.views[B].last_submitted = NOW - 2 * 86400;
	assert_string_equal(pass(), "a0>b");
}

static void a_guest_is_let_in_while_nothing_is_known(void **state G_GNUC_UNUSED)
{
	submit_long_guest()->informed = false;
	assert_string_equal(pass(), "a0>b");
	submit_long_guest()->predicted = 2 * NOW;
	world.views[B].last_submitted = 0;
	assert_string_equal(pass(), "a0>b");
}

static void no_job_is_recalled_a_third_time(void **state G_GNUC_UNUSED)
{
	waiting_job_t *job = submit_long_guest();

	job->recalls = 2;
	world.answers[B] = REASON_PREEMPTIBLE;
	assert_string_equal(pass(), "");
	/* If nothing can preempt it there, the owners' habits do not matter. */
	world.answers[B] = REASON_NONE;
	assert_string_equal(pass(), "a0>b");
	job = submit_long_guest();
	job->recalls = 1;
	job->predicted = 60;
	world.answers[B] = REASON_PREEMPTIBLE;
	assert_string_equal(pass(), "a0>b");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_jobs_past_t2_are_on_offer),
		cmocka_unit_test(a_tuned_t2_yields_where_no_job_ends),
		cmocka_unit_test(a_move_can_take_later_jobs_off_offer),
		cmocka_unit_test(
			a_stuck_job_is_on_offer_unless_t2_is_fixed_above_100),
		cmocka_unit_test(a_receiver_fills_to_t1_and_no_further),
		cmocka_unit_test(receivers_keep_their_own_limits),
		cmocka_unit_test(
			nothing_enters_or_leaves_a_partition_that_is_down),
		cmocka_unit_test(a_fixed_v_is_a_hard_limit),
		cmocka_unit_test(a_tuned_v_limits_the_probes_of_a_fresh_job),
		cmocka_unit_test(
			the_shortest_goes_first_unless_the_site_wants_its_order),
		cmocka_unit_test(a_long_wait_makes_up_for_a_long_run),
		cmocka_unit_test(a_scout_goes_early_but_not_its_whole_array),
		cmocka_unit_test(
			a_hole_comes_first_then_quiet_owners_then_the_tightest_fit),
		cmocka_unit_test(
			only_a_resource_that_a_job_needs_puts_it_on_offer),
		cmocka_unit_test(pinned_jobs_are_demand_and_stay),
		cmocka_unit_test(skipped_jobs_are_demand_and_may_move),
		cmocka_unit_test(on_arrival_a_job_has_one_offer),
		cmocka_unit_test(a_donor_drains_to_below_t2_by_its_hysteresis),
		cmocka_unit_test(
			a_refusal_sends_the_job_on_unless_it_is_about_the_job),
		cmocka_unit_test(
			the_shortest_goes_first_only_among_like_priorities),
		cmocka_unit_test(
			the_cheaper_receiver_is_asked_first_whatever_v_is),
		cmocka_unit_test(what_is_allowed_is_a_last_resort),
		cmocka_unit_test(the_t2_in_force_is_the_one_that_jobs_move_by),
		cmocka_unit_test(a_pass_stops_when_the_host_is_exhausted),
		cmocka_unit_test(a_deep_queue_is_not_offered_job_by_job),
		cmocka_unit_test(a_job_with_several_homes_counts_in_part),
		cmocka_unit_test(
			a_job_that_queues_twice_stays_and_counts_as_lent),
		cmocka_unit_test(idle_room_goes_before_preemption),
		cmocka_unit_test(a_long_guest_leaves_room_for_busy_owners),
		cmocka_unit_test(a_guest_is_let_in_while_nothing_is_known),
		cmocka_unit_test(no_job_is_recalled_a_third_time),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
