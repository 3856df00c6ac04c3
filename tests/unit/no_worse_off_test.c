#include "tests/unit/unit.h"

#include <glib.h>
#include <stdio.h>

#include "model/gpu_room.h"
#include "model/no_worse_off.h"

static const request_t plain = { .total = { 3, 3000, 0 } };
static const home_range_t home = { { 3, 3000, 0 }, { 3, 3000, 0 }, 3 };

static const char *verdict(const request_t *request, const home_range_t *range,
			   guest_share_t guest)
{
	static char text[100];
	worse_off_t worse = worse_off(request, range, &guest, false);
	int length =
		snprintf(text, sizeof(text), "%s ", reason_code(worse.reason));

	if (!worse.reason)
		return "";
	worse_off_detail(worse, text + length, sizeof(text) - length);
	return text;
}

static void cpus_may_only_fill_a_core(void **state G_GNUC_UNUSED)
{
	assert_string_equal(verdict(&plain, &home,
				    (guest_share_t){ { 4, 3000, 0 }, 3, 1, 2 }),
			    "");
	assert_string_equal(verdict(&plain, &home,
				    (guest_share_t){ { 4, 3000, 0 }, 3, 1, 1 }),
			    "more_cpus cpus=4 home=3");
}

static void memory_may_not_shrink(void **state G_GNUC_UNUSED)
{
	assert_string_equal(verdict(&plain, &home,
				    (guest_share_t){ { 3, 2998, 0 }, 3, 1, 1 }),
			    "");
	assert_string_equal(verdict(&plain, &home,
				    (guest_share_t){ { 3, 2000, 0 }, 3, 1, 1 }),
			    "memory memory=2000M home=3000M");
}

static void
whole_nodes_must_be_of_a_size_that_home_has(void **state G_GNUC_UNUSED)
{
	const request_t whole = { .total = { 8, 0, 1 }, .whole_nodes = true };
	const home_range_t kinds = { { 8, 0, 2 }, { 16, 0, 4 }, 16 };

	assert_string_equal(verdict(&whole, &kinds,
				    (guest_share_t){ { 12, 0, 2 }, 12, 1, 1 }),
			    "");
	assert_string_equal(verdict(&whole, &kinds,
				    (guest_share_t){ { 4, 0, 2 }, 4, 1, 1 }),
			    "memory cpus=4 home=8");
	assert_string_equal(verdict(&whole, &kinds,
				    (guest_share_t){ { 8, 0, 1 }, 8, 1, 1 }),
			    "memory gpus=1 home=2");
	assert_string_equal(verdict(&whole, &kinds,
				    (guest_share_t){ { 8, 0, 8 }, 8, 1, 1 }),
			    "more_cpus gpus=8 home=4");
}

static void a_higher_bill_must_be_allowed(void **state G_GNUC_UNUSED)
{
	const guest_share_t dear = { { 3, 3000, 0 }, 4.5, 1, 1 };

	assert_string_equal(verdict(&plain, &home, dear),
			    "dearer billing=4.5 home=3");
	assert_int_equal(worse_off(&plain, &home, &dear, true).reason,
			 REASON_NONE);
}

static void idle_gpus_keep_their_part_of_a_node(void **state G_GNUC_UNUSED)
{
	const node_t node = { .size = { 32, 64000, 4 } };
	const gpu_defaults_t none = { 0 }, six_cpus = { 6, 1000 };

	assert_close(room_beside_gpus(&node, none, 4, 0).cpus, 0, 0);
	assert_close(room_beside_gpus(&node, none, 4, 1).cpus, 8, 0);
	assert_close(room_beside_gpus(&node, none, 4, 1).memory, 16000, 0);
	assert_close(room_beside_gpus(&node, six_cpus, 4, 0).cpus, 8, 0);
	assert_close(room_beside_gpus(&node, six_cpus, 4, 0).memory, 60000, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(cpus_may_only_fill_a_core),
		cmocka_unit_test(memory_may_not_shrink),
		cmocka_unit_test(whole_nodes_must_be_of_a_size_that_home_has),
		cmocka_unit_test(a_higher_bill_must_be_allowed),
		cmocka_unit_test(idle_gpus_keep_their_part_of_a_node),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
