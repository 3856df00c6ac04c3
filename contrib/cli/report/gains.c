#include "contrib/cli/report/gains.h"

#include "contrib/cli/report/events.h"
#include "contrib/cli/report/room.h"
#include "model/heap.h"

/* Room that Slurm fills again within so many seconds was never on offer. */
#define HANDOVER 60

/* Of one second, in this order */
enum {
	CLAIMS_ROOM,
	LEAVES,
	STARTS,
	ENDS
};

/* What a guest could have been waiting for at home */
enum {
	FOR_CPUS,
	FOR_MEMORY,
	FOR_GPUS,
	FOR_ITS_TURN,
	CAUSES
};

typedef struct {
	double needs; /* of a node, or for its turn, its time of submission */
	uint32_t run;
} absentee_t;

typedef struct {

	GArray *absent[CAUSES]; /* heaps of absentee_t; NULL if it has no guest
				 */
} home_t;

typedef struct {
	const runs_t *runs;
	room_t *room;
	home_t *homes;
	double *at_home; /* when each guest could have started there */
	GArray *unfit;	 /* absentee_t, for a moment */
} sweep_t;

static bool needs_less(const void *a, const void *b)
{
	return ((const absentee_t *) a)->needs <
	       ((const absentee_t *) b)->needs;
}

static heap_t heap_of(const GArray *absent)
{
	return (heap_t){ absent->data, absent->len, sizeof(absentee_t),
			 needs_less };
}

static void add_absentee(GArray *absent, absentee_t absentee)
{
	heap_t heap = heap_of(g_array_set_size(absent, absent->len + 1));

	heap.count--;
	heap_push(heap, &absentee);
}

/* Returns false if none needs so little. */
static bool take_absentee(GArray *absent, double has, absentee_t *absentee)
{
	if (!absent->len || g_array_index(absent, absentee_t, 0).needs > has)
		return false;
	*absentee = g_array_index(absent, absentee_t, 0);
	heap_pop(heap_of(absent));
	g_array_set_size(absent, absent->len - 1);
	return true;
}

static double amount_of(resources_t amount, int cause)
{
	return cause == FOR_CPUS     ? amount.cpus
	       : cause == FOR_MEMORY ? amount.memory
				     : amount.gpus;
}

static void offer_turn(sweep_t *sweep, const run_t *started, double now)
{
	GArray *absent = sweep->homes[started->home].absent[FOR_ITS_TURN];
	absentee_t guest;

	while (absent && take_absentee(absent, started->submit, &guest))
		sweep->at_home[guest.run] = MIN(sweep->at_home[guest.run], now);
}

/* A job of several nodes is taken to fit if its share fits one, and it all. */
static bool fits(const sweep_t *sweep, const run_t *run, int node)
{
	return room_fits(room_share(sweep->room, run, run->home),
			 room_on_node(sweep->room, node)) &&
	       room_fits(run->amount, room_in_all(sweep->room, run->home));
}

static void offer_node(sweep_t *sweep, int node, GArray *absent, double has,
		       double now)
{
	absentee_t guest;

	while (take_absentee(absent, has + ROOM_ROUNDING, &guest)) {
		if (sweep->at_home[guest.run] <= now)
			continue;
		if (fits(sweep, &sweep->runs->all[guest.run], node))
			sweep->at_home[guest.run] = now;
		else
			g_array_append_val(sweep->unfit, guest);
	}
	for (guint i = 0; i < sweep->unfit->len; i++)
		add_absentee(absent,
			     g_array_index(sweep->unfit, absentee_t, i));
	g_array_set_size(sweep->unfit, 0);
}

static void offer_nodes(sweep_t *sweep, const run_t *ended, double now)
{
	uint32_t count;
	const int *nodes = hardware_nodes(sweep->runs->hardware, ended->job,
					  ended->owner, &count);

	for (uint32_t i = 0; i < count; i++) {
		const GArray *homes = room_owners(sweep->room, nodes[i]);
		resources_t free = room_on_node(sweep->room, nodes[i]);

		for (guint j = 0; homes && j < homes->len; j++)
			for (int cause = FOR_CPUS; cause <= FOR_GPUS; cause++)
				offer_node(sweep, nodes[i],
					   sweep->homes[g_array_index(homes,
								      int, j)]
						   .absent[cause],
					   amount_of(free, cause), now);
	}
}

/* The resource of which it takes the largest share */
static int scarcest(resources_t need, resources_t size)
{
	int cause = FOR_CPUS;

	for (int other = FOR_MEMORY; other <= FOR_GPUS; other++)
		if (amount_of(size, other) > 0 &&
		    amount_of(need, other) * amount_of(size, cause) >
			    amount_of(need, cause) * amount_of(size, other))
			cause = other;
	return cause;
}

static void leave(sweep_t *sweep, uint32_t index, double now)
{
	const run_t *run = &sweep->runs->all[index];
	const site_partition_t *partition =
		site_partition(sweep->runs->hardware->site, run->home);
	resources_t share = room_share(sweep->room, run, run->home);
	int cause = scarcest(run->amount, partition->size);
	home_t *home = &sweep->homes[run->home];

	for (guint i = 0; i < partition->nodes->len; i++) {
		int node = g_array_index(partition->nodes, int, i);

		if (room_on_node(sweep->room, node).cpus > 0 &&
		    fits(sweep, run, node)) {
			sweep->at_home[index] = now;
			return;
		}
	}
	add_absentee(home->absent[cause],
		     (absentee_t){ amount_of(share, cause), index });
	add_absentee(home->absent[FOR_ITS_TURN],
		     (absentee_t){ run->submit, index });
}

static void apply(sweep_t *sweep, event_t event, double now)
{
	const run_t *run = &sweep->runs->all[event.run];

	if (event.kind == CLAIMS_ROOM) {
		room_change(sweep->room, run, 1);
	} else if (event.kind == LEAVES) {
		leave(sweep, event.run, now);
	} else if (event.kind == STARTS) {
		offer_turn(sweep, run, now);
	} else {
		room_change(sweep->room, run, -1);
		offer_nodes(sweep, run, now);
	}
}

static bool has_moved(const runs_t *runs, const run_t *run, period_t period)
{
	return run->is_guest && period_has(period, run->start) &&
	       site_partition(runs->hardware->site, run->home)->size.cpus > 0;
}

static GArray *list_events(const sweep_t *sweep, period_t period, double origin)
{
	GArray *events = g_array_new(false, false, sizeof(event_t));

	for (uint32_t i = 0; i < sweep->runs->count; i++) {
		const run_t *run = &sweep->runs->all[i];
		event_t all[] = {
			event_at(run->start - HANDOVER, origin, i, CLAIMS_ROOM),
			event_at(run->end, origin, i, ENDS),
			event_at(run->start, origin, i,
				 run->is_guest ? LEAVES : STARTS),
		};
		bool counts =
			!run->is_guest || has_moved(sweep->runs, run, period);

		if (run->has_run)
			g_array_append_vals(events, all, counts ? 3 : 2);
	}
	events_sort(events);
	return events;
}

static room_t *open_homes(const runs_t *runs, home_t *homes, period_t period)
{
	guint count = runs->hardware->site->partitions->len;
	g_autofree bool *is_home = g_new0(bool, count);

	for (uint32_t i = 0; i < runs->count; i++)
		is_home[runs->all[i].home] |=
			has_moved(runs, &runs->all[i], period);
	for (guint i = 0; i < count; i++)
		for (int cause = 0; is_home[i] && cause < CAUSES; cause++)
			homes[i].absent[cause] =
				g_array_new(false, false, sizeof(absentee_t));
	return room_new(runs, is_home);
}

static double gain_of(const run_t *run, double at_home, period_t period)
{
	if (run->job->state == RUN_PREEMPTED || run->job->state == RUN_REQUEUED)
		return MIN(at_home - MIN(run->end, period.until), 0);
	return MAX(at_home - run->start, 0);
}

double *gains_measure(const runs_t *runs, period_t period)
{
	const site_t *site = runs->hardware->site;
	g_autofree home_t *homes = g_new0(home_t, site->partitions->len);
	double *times = g_new(double, runs->count);
	double origin = MAX(floor(period.since), 0) - 1;
	g_autoptr(room_t) room = open_homes(runs, homes, period);
	g_autoptr(GArray) unfit = g_array_new(false, false, sizeof(absentee_t));
	sweep_t sweep = { runs, room, homes, times, unfit };
	g_autoptr(GArray) events = list_events(&sweep, period, origin);

	for (uint32_t i = 0; i < runs->count; i++)
		times[i] = period.until;
	for (guint i = 0; i < events->len; i++) {
		event_t event = g_array_index(events, event_t, i);

		apply(&sweep, event, origin + event.second);
	}
	for (uint32_t i = 0; i < runs->count; i++)
		times[i] = has_moved(runs, &runs->all[i], period)
				   ? gain_of(&runs->all[i], times[i], period)
				   : 0;
	for (guint i = 0; i < site->partitions->len; i++)
		for (int cause = 0; cause < CAUSES; cause++)
			g_clear_pointer(&homes[i].absent[cause], g_array_unref);
	return times;
}
