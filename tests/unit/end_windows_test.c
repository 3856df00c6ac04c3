#include "tests/unit/unit.h"

#include <glib.h>

#include "model/end_windows.h"

#define NOW 1800000000
#define MINUTES(count) (NOW + 60 * (time_t) (count))

enum {
	MOST_JOBS = 12
};

typedef struct {
	time_t end;
	bool counts; /* it is on the nodes in question */
} job_t;

/* Goes through all jobs of the cluster. Returns the start of one that needs
 * fit. */
static time_t naive_start(const job_t *jobs, int count, time_t step, time_t fit)
{
	time_t origin = 0, width = 30, last = 0;

	for (int i = 0; i < count; i++) {
		if (!jobs[i].counts)
			continue;
		last = jobs[i].end;
		if (!origin)
			origin = last / 30 * 30 + 30;
		if (i + 1 == count || jobs[i + 1].end <= origin + width)
			continue;
		if (last >= fit)
			break;
		while (jobs[i + 1].end > origin + width)
			width += step ? step : width;
	}
	return last;
}

static bool holds(const job_t *jobs, int count, time_t step, planned_t planned,
		  job_t guest)
{
	ending_t endings[MOST_JOBS], added = { .end = guest.end };
	windows_t windows = { endings, 0, &planned, 1, step };

	for (int i = count; i--;)
		if (jobs[i].end > guest.end)
			added.next = jobs[i].end;
	for (int i = 0; i < count; i++)
		if (jobs[i].counts)
			endings[windows.ending_count++] = (ending_t){
				.end = jobs[i].end,
				.next = i + 1 < count ? jobs[i + 1].end : 0
			};
	return windows_stay(&windows, added, guest.counts);
}

static void a_short_guest_can_shift_the_windows(void **state G_GNUC_UNUSED)
{
	const job_t jobs[] = { { MINUTES(20), true }, { MINUTES(34), true } };
	const planned_t planned = { .start = MINUTES(20) };

	assert_false(holds(jobs, 2, 0, planned, (job_t){ MINUTES(2), true }));
	assert_true(holds(jobs, 2, 0, planned, (job_t){ MINUTES(2), false }));
	assert_true(holds(jobs, 2, 0, planned, (job_t){ MINUTES(15), true }));
	assert_true(holds(jobs, 2, 1, planned, (job_t){ MINUTES(2), true }));
}

static void
an_end_elsewhere_draws_in_the_next_job_however_late(void **state G_GNUC_UNUSED)
{
	const job_t jobs[] = { { MINUTES(20), true },
			       { MINUTES(20) + 1, false } };
	const planned_t planned = { .start = MINUTES(20) };

	assert_false(holds(jobs, 2, 1, planned, (job_t){ MINUTES(600), true }));
	assert_true(holds(jobs, 1, 1, planned, (job_t){ MINUTES(600), true }));
}

static void
half_a_minute_after_an_owner_is_the_same_time(void **state G_GNUC_UNUSED)
{
	const job_t jobs[] = { { MINUTES(20), true } };
	const planned_t planned = { .start = MINUTES(20) };

	assert_true(
		holds(jobs, 1, 0, planned, (job_t){ MINUTES(20) + 30, true }));
	assert_false(
		holds(jobs, 1, 0, planned, (job_t){ MINUTES(20) + 31, true }));
}

static int by_end(const void *a, const void *b)
{
	return (int) (((const job_t *) a)->end - ((const job_t *) b)->end);
}

/* Ends are 31 s apart or more, and so beyond what is taken for the same time.
 */
static int draw_jobs(GRand *random, job_t *jobs)
{
	int count = g_rand_int_range(random, 2, MOST_JOBS);
	time_t end = NOW;

	for (int i = 0; i < count; i++) {
		end += 31 +
		       g_rand_int_range(random, 0,
					1 << g_rand_int_range(random, 2, 12));
		jobs[i] = (job_t){ end, g_rand_int_range(random, 0, 3) };
	}
	return count;
}

static void
it_refuses_just_the_guests_that_put_a_start_off(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	int refused = 0, passed = 0;

	for (int trial = 0; trial < 20000; trial++) {
		job_t all[MOST_JOBS], others[MOST_JOBS];
		int count = draw_jobs(random, all);
		int guest = g_rand_int_range(random, 0, count);
		time_t step = trial % 2 ? 0 : g_rand_int_range(random, 1, 100);
		job_t awaited;
		time_t start;

		memcpy(others, all, sizeof(all));
		others[guest] = others[count - 1];
		qsort(others, count - 1, sizeof(job_t), by_end);
		awaited = others[g_rand_int_range(random, 0, count - 1)];
		if (!awaited.counts)
			continue;
		start = naive_start(others, count - 1, step, awaited.end);
		if (holds(others, count - 1, step, (planned_t){ start, false },
			  all[guest])) {
			assert_true(naive_start(all, count, step,
						awaited.end) <= start);
			passed++;
		} else {
			assert_true(naive_start(all, count, step, start) >
				    start);
			refused++;
		}
		if (holds(others, count - 1, step, (planned_t){ start, true },
			  all[guest]))
			assert_int_equal(
				naive_start(all, count, step, awaited.end),
				start);
	}
	assert_true(refused > 100 && passed > 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_short_guest_can_shift_the_windows),
		cmocka_unit_test(
			an_end_elsewhere_draws_in_the_next_job_however_late),
		cmocka_unit_test(half_a_minute_after_an_owner_is_the_same_time),
		cmocka_unit_test(
			it_refuses_just_the_guests_that_put_a_start_off),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
