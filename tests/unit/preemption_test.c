#include "tests/unit/unit.h"

#include <glib.h>

#include "model/partition_rules.h"
#include "model/preemption.h"

static void lists_cover_those_who_are_in_them(void **state G_GNUC_UNUSED)
{
	static const access_t all = { 0 }, staff = { .allow_groups = "staff" },
			      labs = { .allow_accounts = "bio,phys" },
			      phys = { .allow_accounts = "phys" },
			      physics = { .allow_accounts = "physics" },
			      not_bio = { .deny_accounts = "bio" };

	assert_true(access_covers(&all, &staff));
	assert_false(access_covers(&staff, &all));
	assert_true(access_covers(&labs, &phys));
	assert_false(access_covers(&phys, &labs));
	assert_false(access_covers(&labs, &physics));
	assert_true(access_covers(&not_bio, &phys));
	assert_true(access_covers(&not_bio, &not_bio));
	assert_false(access_covers(&not_bio, &labs));
	assert_false(access_covers(&not_bio, &all));
}

static void
only_being_killed_is_worse_than_every_fate(void **state G_GNUC_UNUSED)
{
	assert_true(fate_is_no_worse(FATE_SPARED, FATE_SPARED));
	assert_true(fate_is_no_worse(FATE_SUSPENDED, FATE_KILLED));
	assert_false(fate_is_no_worse(FATE_SUSPENDED, FATE_REQUEUED));
	assert_false(fate_is_no_worse(FATE_REQUEUED, FATE_SUSPENDED));
	assert_false(fate_is_no_worse(FATE_KILLED, FATE_REQUEUED));
}

static void lists_can_leave_no_name_for_both(void **state G_GNUC_UNUSED)
{
	assert_true(lists_are_disjoint("a,b", NULL, "c", NULL));
	assert_false(lists_are_disjoint("a,b", "b", "b,c", NULL));
	assert_true(lists_are_disjoint("a", NULL, NULL, "a,b"));
	assert_true(lists_are_disjoint(NULL, "a,b", "a", NULL));
	assert_false(lists_are_disjoint(NULL, "a", NULL, "b"));
}

static void a_job_that_cannot_be_requeued_is_killed(void **state G_GNUC_UNUSED)
{
	assert_int_equal(fate_of_mode(0, true), FATE_SPARED);
	assert_int_equal(fate_of_mode(CONF_PREEMPT_SUSPEND, false),
			 FATE_SUSPENDED);
	assert_int_equal(fate_of_mode(CONF_PREEMPT_REQUEUE, true),
			 FATE_REQUEUED);
	assert_int_equal(fate_of_mode(CONF_PREEMPT_REQUEUE, false),
			 FATE_KILLED);
	assert_int_equal(fate_of_mode(CONF_PREEMPT_CANCEL, true), FATE_KILLED);
}

static void only_a_new_risk_counts(void **state G_GNUC_UNUSED)
{
	preemptor_t all = { 0 }, lab = { .access.allow_accounts = "lab" },
		    urgent = { .qos = 2 };
	danger_t safe = { 0 }, shared = { .forces_sharing = true };
	danger_t by_all = { { &all, 1, 1 }, FATE_REQUEUED, false };
	danger_t by_lab = { { &lab, 1, 1 }, FATE_REQUEUED, false };
	danger_t by_qos = { { &urgent, 1, 1 }, FATE_REQUEUED, false };
	danger_t deadly = { { &lab, 1, 1 }, FATE_KILLED, false };

	assert_int_equal(risk_of_move(&by_all, &by_lab, false), RISK_NONE);
	assert_int_equal(risk_of_move(&by_lab, &by_all, false), RISK_PREEMPTED);
	assert_int_equal(risk_of_move(&by_all, &by_qos, false), RISK_PREEMPTED);
	assert_int_equal(risk_of_move(&safe, &by_lab, true), RISK_ALLOWED);
	assert_int_equal(risk_of_move(&by_all, &deadly, true), RISK_KILLED);
	assert_int_equal(risk_of_move(&deadly, &deadly, false), RISK_NONE);
	assert_int_equal(risk_of_move(&safe, &shared, false), RISK_TIME_SLICED);
	assert_int_equal(risk_of_move(&shared, &shared, false), RISK_NONE);
}

static void partition_options_have_defaults(void **state G_GNUC_UNUSED)
{
	assert_int_equal(default_minutes(CONF_UNSET, 60), 60);
	assert_int_equal(default_minutes(5, 60), 5);
	assert_int_equal(overtime_minutes(CONF_UNSET16, 3), 3);
	assert_int_equal(overtime_minutes(CONF_UNLIMITED16, 3), CONF_UNLIMITED);
	assert_false(oversubscribe_is_forced(CONF_OVERSUBSCRIBE_FORCE | 1));
	assert_true(oversubscribe_is_forced(CONF_OVERSUBSCRIBE_FORCE | 2));
	assert_false(oversubscribe_is_forced(4));
	assert_false(bill_is_higher(1000.5, 1000));
	assert_true(bill_is_higher(1002, 1000));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lists_cover_those_who_are_in_them),
		cmocka_unit_test(only_being_killed_is_worse_than_every_fate),
		cmocka_unit_test(lists_can_leave_no_name_for_both),
		cmocka_unit_test(a_job_that_cannot_be_requeued_is_killed),
		cmocka_unit_test(only_a_new_risk_counts),
		cmocka_unit_test(partition_options_have_defaults),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
