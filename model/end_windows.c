#include "model/end_windows.h"

enum {
	FIRST_WINDOW = 30
};

/* Slurm's walk over the endings, with or without a guest among them. */
typedef struct {
	const windows_t *windows;
	ending_t guest; /* its end is 0 if there is none */
	bool guest_is_ahead;
	size_t at;
	time_t origin, width;

	/* The batch at hand. first leaves the guest out, and is 0 if alone. */
	time_t first, last;
	time_t last_owner; /* of the jobs so far that are no guests */
} walk_t;

/* Returns the next ending without taking it, or NULL. */
static const ending_t *upcoming(const walk_t *walk)
{
	const ending_t *own = walk->at < walk->windows->ending_count
				      ? &walk->windows->endings[walk->at]
				      : NULL;

	return walk->guest_is_ahead && (!own || walk->guest.end < own->end)
		       ? &walk->guest
		       : own;
}

/* Returns the end that follows in the whole cluster, or 0. */
static time_t take(walk_t *walk, const ending_t *ending)
{
	time_t guest = walk->guest.end;

	walk->last = ending->end;
	if (!walk->origin)
		walk->origin =
			ending->end - ending->end % FIRST_WINDOW + FIRST_WINDOW;
	if (ending == &walk->guest) {
		walk->guest_is_ahead = false;
		return ending->next;
	}
	walk->at++;
	if (!ending->is_guest)
		walk->last_owner = ending->end;
	if (!walk->first)
		walk->first = ending->end;
	return guest >= ending->end && (!ending->next || guest < ending->next)
		       ? guest
		       : ending->next;
}

static void widen(walk_t *walk, time_t next)
{
	time_t step = walk->windows->step;

	if (step)
		walk->width += (next - walk->origin - walk->width + step - 1) /
			       step * step;
	while (next > walk->origin + walk->width)
		walk->width *= 2;
}

/*
 * Slurm goes on if any job of the cluster ends within the window, and then
 * takes the next one on these nodes, however late that ends.
 */
static void take_batch(walk_t *walk)
{
	const ending_t *ending;

	walk->first = 0;
	while ((ending = upcoming(walk))) {
		time_t next = take(walk, ending);

		if (next > walk->origin + walk->width) {
			widen(walk, next);
			return;
		}
	}
}

/* Goes on to the batch of the last job, but for the guest, to end by start. */
static void reach(walk_t *walk, time_t start)
{
	const windows_t *windows = walk->windows;

	while (walk->at < windows->ending_count &&
	       windows->endings[walk->at].end <= start)
		take_batch(walk);
}

bool windows_stay(const windows_t *windows, ending_t guest, bool counts)
{
	walk_t before = { .windows = windows, .width = FIRST_WINDOW };
	walk_t after = before;

	after.guest = guest;
	after.guest_is_ahead = counts;
	for (size_t i = 0; i < windows->start_count; i++) {
		planned_t planned = windows->starts[i];

		reach(&before, planned.start);
		reach(&after, planned.start);
		if (after.last > before.last && after.last > planned.start &&
		    after.last > before.last_owner + FIRST_WINDOW)
			return false;
		if (planned.has_followers &&
		    (after.first > before.first || after.at != before.at))
			return false;
	}
	return true;
}
