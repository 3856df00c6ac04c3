#include "tests/unit/unit.h"

#include <glib.h>

#include "model/reason.h"

static void only_a_receivers_configuration_lasts(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) codes = g_string_new("");

	for (reason_t reason = 0; reason < REASON_COUNT; reason++)
		if (reason_is_lasting(reason))
			g_string_append_printf(codes, " %s",
					       reason_code(reason));
	assert_string_equal(codes->str,
			    " multi_partition guest_partition guest_time "
			    "time_limit access association hidden "
			    "isolation size features memory more_cpus "
			    "would_preempt dearer "
			    "preemptible");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_a_receivers_configuration_lasts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
