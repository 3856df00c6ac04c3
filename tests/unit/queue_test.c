/* A queue's order and index, beside a walk over all of its entries. */
#include "tests/unit/unit.h"

#include <glib.h>

#include "contrib/cli/engine/queue.h"

enum {
	JOBS = 300,
	STEPS = 5000
};

static void assert_in_order(const queue_t *queue)
{
	const queued_t *previous = NULL;
	size_t length = 0;

	for (const queued_t *entry = queue->first; entry; entry = entry->next) {
		assert_ptr_equal(entry->previous, previous);
		assert_true(!previous || queued_before(previous, entry));
		assert_true(entry->width.cpus >= queue_narrowest(queue));
		previous = entry;
		length++;
	}
	assert_ptr_equal(queue->last, previous);
	assert_int_equal(queue->length, length);
}

static void assert_finds_what_fits(const queue_t *queue, GRand *random)
{
	hole_t items[] = {
		{ g_rand_int_range(random, 50, 99), { 2, 0, 2, 0 } },
		{ g_rand_int_range(random, 1, 50), { 5, 1, 3, 0 } },
	};
	const holes_t holes = { items, 2, 2 };
	const opening_t opening = { &holes, 0, 1 };
	const queued_t *found = NULL;

	for (const queued_t *entry = queue->first; entry; entry = entry->next) {
		if (!opening_fits(&opening, entry))
			continue;
		found = queue_first_fit(queue, found, &opening);
		assert_ptr_equal(found, entry);
	}
	assert_null(queue_first_fit(queue, found, &opening));
}

static queued_t random_entry(GRand *random, uint32_t job)
{
	uint32_t cpus = g_rand_int_range(random, 1, 7);

	return (queued_t){ .width = { cpus, job % 3 == 0, job % 2 ? cpus : 1,
				      0 },
			   .limit = g_rand_int_range(random, 1, 120),
			   .job = job,
			   .rank = g_rand_int_range(random, 0, 9) };
}

static void a_queue_keeps_its_order_and_index(void **state G_GNUC_UNUSED)
{
	static queued_t entries[JOBS];
	bool waits[JOBS] = { false };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	queue_t queue = { 0 };

	for (int step = 0; step < STEPS; step++) {
		uint32_t job = g_rand_int_range(random, 0, JOBS);

		if (!waits[job])
			entries[job] = random_entry(random, job);
		(waits[job] ? queue_remove : queue_add)(&queue, &entries[job]);
		waits[job] = !waits[job];
		if (step % 50 == 49) {
			for (queued_t *entry = queue.first; entry;
			     entry = entry->next)
				entry->rank += g_rand_int_range(random, 0, 3);
			assert_true(queue_sort(&queue));
			assert_false(queue_sort(&queue));
		}
		assert_in_order(&queue);
		if (step % 10 == 0)
			assert_finds_what_fits(&queue, random);
	}
	queue_destroy(&queue);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_queue_keeps_its_order_and_index),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
