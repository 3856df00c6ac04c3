#include "contrib/cli/report/delays.h"

#include "contrib/cli/report/events.h"
#include "contrib/cli/report/room.h"

/*
 * An owner's queue is judged after each change while the steps last that its
 * share of the events has earned. After that, it is judged so many times over
 * the period.
 */
enum {
	FIRST_STEPS = 2 * 1000 * 1000,
	STEPS_OF_A_CHANGE = 20,
	FEWEST_ROUNDS = 10 * 1000
};

/* Of one second, in this order */
enum {
	ENDS,
	STARTS,
	WAITS
};

typedef struct {
	int partition;
	/* uint32_t: runs, oldest first. Some from first on have left it. */
	GArray *queue;
	guint first, waiting;
	GArray *behind; /* uint32_t: those that wait behind guests */
	double judged_at, steps_left;
	bool has_changed;
} owner_t;

typedef struct {
	const runs_t *runs;
	period_t period;
	room_t *room;
	owner_t *owners; /* for each partition; others have no queue */
	int *judged, judged_count;
	double *delays;
} sweep_t;

/* Their delay ends now, or when they left the queue. */
static void settle(sweep_t *sweep, owner_t *owner, double now)
{
	for (guint i = 0; i < owner->behind->len; i++) {
		uint32_t run = g_array_index(owner->behind, uint32_t, i);

		sweep->delays[run] +=
			period_overlap(sweep->period, owner->judged_at,
				       MIN(now, sweep->runs->all[run].start));
	}
	g_array_set_size(owner->behind, 0);
	owner->judged_at = now;
}

/* Closes up the part of the queue that it has looked at. */
static void find_behind(sweep_t *sweep, owner_t *owner, double now)
{
	uint32_t *queue = (uint32_t *) owner->queue->data;
	const run_t *runs = sweep->runs->all;
	guint end = owner->first, first;

	room_survey(sweep->room, owner->partition);
	for (; end < owner->queue->len && !room_is_spent(sweep->room); end++)
		if (runs[queue[end]].start >= now + 1 &&
		    room_claim(sweep->room, &runs[queue[end]]))
			g_array_append_val(owner->behind, queue[end]);
	first = end;
	while (end-- > owner->first)
		if (runs[queue[end]].start >= now + 1)
			queue[--first] = queue[end];
	owner->first = first;
}

/* Nothing changes from now until next. */
static void judge(sweep_t *sweep, owner_t *owner, double now, double next)
{
	double longest =
		(sweep->period.until - sweep->period.since) / FEWEST_ROUNDS;
	uint64_t steps = room_steps(sweep->room);

	if (!owner->waiting ||
	    !room_has_guests(sweep->room, owner->partition)) {
		if (owner->behind->len)
			settle(sweep, owner, now);
		return;
	}
	if (!owner->has_changed &&
	    !room_has_changed(sweep->room, owner->partition))
		return;
	if (owner->steps_left <= 0 && next - owner->judged_at < longest)
		return;
	settle(sweep, owner, now);
	find_behind(sweep, owner, now);
	owner->has_changed = false;
	owner->steps_left = MAX(
		owner->steps_left - (double) (room_steps(sweep->room) - steps),
		-FIRST_STEPS);
}

static void apply(sweep_t *sweep, event_t event)
{
	uint32_t index = event.run;
	const run_t *run = &sweep->runs->all[index];
	owner_t *home = &sweep->owners[run->home];

	sweep->owners[run->owner].steps_left += STEPS_OF_A_CHANGE;
	if (event.kind != WAITS && run->has_run)
		room_change(sweep->room, run, event.kind == STARTS ? 1 : -1);
	if (event.kind == ENDS || !home->queue || run->start < run->submit + 1)
		return;
	home->has_changed = true;
	home->waiting += event.kind == WAITS ? 1 : -1;
	if (event.kind == WAITS)
		g_array_append_val(home->queue, index);
}

/* The origin is early enough to keep the order of those that waited before. */
static GArray *list_events(const sweep_t *sweep, double origin)
{
	GArray *events = g_array_sized_new(false, false, sizeof(event_t),
					   3 * sweep->runs->count);

	for (uint32_t i = 0; i < sweep->runs->count; i++) {
		const run_t *run = &sweep->runs->all[i];
		event_t all[] = { event_at(run->start, origin, i, STARTS),
				  event_at(run->end, origin, i, ENDS),
				  event_at(run->submit, origin, i, WAITS) };
		bool waits = sweep->owners[run->home].queue &&
			     run->start >= run->submit + 1;

		g_array_append_vals(events, all, waits ? 3 : 2);
	}
	events_sort(events);
	return events;
}

static void run_through(sweep_t *sweep)
{
	double origin = sweep->period.since;
	g_autoptr(GArray) list = NULL;
	const event_t *events;

	for (uint32_t i = 0; i < sweep->runs->count; i++)
		origin = MIN(origin, floor(sweep->runs->all[i].submit));
	origin = MAX(origin, 0);
	list = list_events(sweep, origin);
	events = (const event_t *) list->data;
	for (guint i = 0; i + 1 < list->len; i++) {
		double now = origin + events[i].second;
		double next = origin + events[i + 1].second;

		if (now >= sweep->period.until)
			break;
		apply(sweep, events[i]);
		if (next == now || next <= sweep->period.since)
			continue;
		for (int j = 0; j < sweep->judged_count; j++)
			judge(sweep, &sweep->owners[sweep->judged[j]], now,
			      next);
	}
}

double *delays_measure(const runs_t *runs, const bool *owners, period_t period)
{
	int count = (int) runs->hardware->site->partitions->len;
	g_autoptr(room_t) room = room_new(runs, owners);
	owner_t *states = g_new0(owner_t, count);
	int *judged = g_new(int, count);
	sweep_t sweep = { runs,
			  period,
			  room,
			  states,
			  judged,
			  0,
			  g_new0(double, runs->count) };

	for (int i = 0; i < count; i++) {
		if (!owners[i])
			continue;
		judged[sweep.judged_count++] = i;
		states[i] = (owner_t){
			.partition = i,
			.queue = g_array_new(false, false, sizeof(uint32_t)),
			.behind = g_array_new(false, false, sizeof(uint32_t)),
			.steps_left = FIRST_STEPS,
		};
	}
	run_through(&sweep);
	for (int i = 0; i < sweep.judged_count; i++) {
		owner_t *owner = &states[judged[i]];

		settle(&sweep, owner, period.until);
		g_array_unref(owner->queue);
		g_array_unref(owner->behind);
	}
	g_free(states);
	g_free(judged);
	return sweep.delays;
}
