#include "tests/unit/unit.h"

#include <glib.h>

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

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lists_cover_those_who_are_in_them),
		cmocka_unit_test(only_being_killed_is_worse_than_every_fate),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
