#include "contrib/cli/replay/plan.h"

#include <math.h>

/* Lasts until the next step; the last one, for ever. */
typedef struct {
	double from;
	int64_t idle;
} step_t;

void plan_init(plan_t *plan)
{
	plan->steps = g_array_new(false, false, sizeof(step_t));
	plan->holes = g_array_new(false, false, sizeof(hole_t));
	plan->reservations = g_array_new(false, false, sizeof(reservation_t));
}

void plan_destroy(plan_t *plan)
{
	g_array_unref(plan->steps);
	g_array_unref(plan->holes);
	g_array_unref(plan->reservations);
}

static step_t *steps_of(const plan_t *plan)
{
	return &g_array_index(plan->steps, step_t, 0);
}

void plan_begin(plan_t *plan, uint32_t idle, const GArray *running)
{
	step_t *last;

	g_array_set_size(plan->reservations, 0);
	g_array_set_size(plan->steps, running->len + 1);
	last = steps_of(plan);
	*last = (step_t){ -INFINITY, idle };
	for (size_t i = 0; i < running->len; i++) {
		const running_job_t *job =
			&g_array_index(running, running_job_t, i);

		if (job->latest_end > last->from) {
			last[1] = (step_t){ job->latest_end, last->idle };
			last++;
		}
		last->idle += job->cpus;
	}
	g_array_set_size(plan->steps, last + 1 - steps_of(plan));
}

static void find_holes(plan_t *plan)
{
	const step_t *steps = steps_of(plan);
	hole_t hole = { steps[0].idle, INFINITY };

	g_array_set_size(plan->holes, 0);
	for (size_t i = 1; i < plan->steps->len && hole.cpus; i++) {
		if (steps[i].idle >= hole.cpus)
			continue;
		hole.until = steps[i].from;
		g_array_append_val(plan->holes, hole);
		hole = (hole_t){ steps[i].idle, INFINITY };
	}
	if (hole.cpus)
		g_array_append_val(plan->holes, hole);
}

/* Returns whether a hole may have shrunk. */
static bool take(plan_t *plan, size_t first, uint32_t cpus, double until)
{
	step_t *steps = steps_of(plan);
	bool shrunk = false;
	size_t i = first;

	do {
		steps[i].idle -= cpus;
		shrunk |= steps[i].idle < steps[0].idle;
	} while (++i < plan->steps->len && steps[i].from < until);
	if (i == plan->steps->len || steps[i].from > until) {
		step_t end = { until, steps[i - 1].idle + cpus };

		g_array_insert_val(plan->steps, i, end);
	}
	return shrunk;
}

void plan_reserve(plan_t *plan, uint32_t job, uint32_t cpus, double length,
		  double now)
{
	const step_t *steps = steps_of(plan);
	reservation_t reservation = { job, now };
	size_t first = 0;

	for (size_t i = 0; i + 1 < plan->steps->len &&
			   steps[i].from < reservation.start + length;
	     i++) {
		if (steps[i].idle < cpus) {
			first = i + 1;
			reservation.start = steps[first].from;
		}
	}
	g_array_append_val(plan->reservations, reservation);
	if (take(plan, first, cpus, reservation.start + length) ||
	    plan->reservations->len == 1 || !first)
		find_holes(plan);
}

void plan_occupy(plan_t *plan, uint32_t cpus, double until)
{
	take(plan, 0, cpus, until);
	find_holes(plan);
}

double plan_free_until(const plan_t *plan, uint32_t cpus)
{
	for (size_t i = plan->holes->len; i--;) {
		const hole_t *hole = &g_array_index(plan->holes, hole_t, i);

		if (hole->cpus >= cpus)
			return hole->until;
	}
	return -INFINITY;
}
