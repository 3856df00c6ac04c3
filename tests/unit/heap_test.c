#include "tests/unit/unit.h"

#include <glib.h>

#include "model/heap.h"

static bool is_less(const void *a, const void *b)
{
	return *(const int *) a < *(const int *) b;
}

static heap_t heap_of(int *items, size_t count)
{
	return (heap_t){ items, count, sizeof(int), is_less };
}

static void assert_pops(int *items, const int *want, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		assert_int_equal(items[0], want[i]);
		heap_pop(heap_of(items, count - i));
	}
}

static void items_come_out_in_order(void **state G_GNUC_UNUSED)
{
	static const int pushed[] = { 5, 3, 8, 3, 1, 9, 2, 7 };
	static const int sorted[] = { 1, 2, 3, 3, 5, 7, 8, 9 };
	int items[G_N_ELEMENTS(pushed)];

	for (size_t i = 0; i < G_N_ELEMENTS(pushed); i++)
		heap_push(heap_of(items, i), &pushed[i]);
	assert_pops(items, sorted, G_N_ELEMENTS(sorted));
}

static void a_replacement_sinks_to_its_place(void **state G_GNUC_UNUSED)
{
	static const int sorted[] = { 2, 3, 4, 5, 6, 7 };
	int items[] = { 1, 4, 2, 6, 7, 3 }, five = 5;

	heap_replace(heap_of(items, G_N_ELEMENTS(items)), 0, &five);
	assert_pops(items, sorted, G_N_ELEMENTS(sorted));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(items_come_out_in_order),
		cmocka_unit_test(a_replacement_sinks_to_its_place),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
