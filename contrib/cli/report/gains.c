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

/* Only one that a guest has left has these arrays. */
typedef struct {
	GArray *absent[CAUSES]; /* heaps of absentee_t */
	GPtrArray *line; /* run_t that waited and then ran here, oldest first */
	guint started;	 /* of those, before the first that has not */
} home_t;

typedef struct {
	const runs_t *runs;
	room_t *room;
	home_t *homes;
	double *at_home; /* when each guest could have started there */
	GArray *unfit;	 /* absentee_t, for a moment */
	double now;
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

/* A job of several nodes is taken to fit if its share fits one, and it all. */
static bool fits(const sweep_t *sweep, const run_t *run, int node)
{
	resources_t free = room_on_node(sweep->room, node);

	return free.cpus > ROOM_ROUNDING &&
	       room_fits(room_share(sweep->room, run, run->home), free) &&
	       room_fits(run->amount, room_in_all(sweep->room, run->home));
}

/* NULL unless the home's oldest waiting job was submitted before then. */
static const run_t *first_in_line(const sweep_t *sweep, home_t *home,
				  double before)
{
	for (; home->started < home->line->len; home->started++) {
		const run_t *run = home->line->pdata[home->started];

		if (run->start > sweep->now)
			return run->submit < before ? run : NULL;
	}
	return NULL;
}

/* One that fits too and does not start is waiting for something else. */
static bool is_kept_for_older(const sweep_t *sweep, home_t *home, int node,
			      double submit)
{
	const run_t *first = first_in_line(sweep, home, submit);

	return first && !fits(sweep, first, node);
}

static bool could_start(const sweep_t *sweep, const run_t *guest, int node)
{
	return fits(sweep, guest, node) &&
	       !is_kept_for_older(sweep, &sweep->homes[guest->home], node,
				  guest->submit);
}

static void offer_resource(sweep_t *sweep, int node, GArray *absent, double has)
{
	absentee_t guest;

	while (take_absentee(absent, has + ROOM_ROUNDING, &guest)) {
		if (sweep->at_home[guest.run] <= sweep->now)
			continue;
		if (could_start(sweep, &sweep->runs->all[guest.run], node))
			sweep->at_home[guest.run] = sweep->now;
		else
			g_array_append_val(sweep->unfit, guest);
	}
	for (guint i = 0; i < sweep->unfit->len; i++)
		add_absentee(absent,
			     g_array_index(sweep->unfit, absentee_t, i));
	g_array_set_size(sweep->unfit, 0);
}

/* INFINITY if none is absent. */
static double oldest_absent(const home_t *home)
{
	const GArray *absent = home->absent[FOR_ITS_TURN];

	return absent && absent->len
		       ? g_array_index(absent, absentee_t, 0).needs
		       : INFINITY;
}

static void offer_node(sweep_t *sweep, home_t *home, int node)
{
	resources_t free = room_on_node(sweep->room, node);

	if (free.cpus <= ROOM_ROUNDING || isinf(oldest_absent(home)) ||
	    is_kept_for_older(sweep, home, node, oldest_absent(home)))
		return;
	for (int cause = FOR_CPUS; cause <= FOR_GPUS; cause++)
		offer_resource(sweep, node, home->absent[cause],
			       amount_of(free, cause));
}

static void end_run(sweep_t *sweep, const run_t *run)
{
	uint32_t count;
	const int *nodes = hardware_nodes(sweep->runs->hardware, run->job,
					  run->owner, &count);

	room_change(sweep->room, run, -1);
	for (uint32_t i = 0; i < count; i++) {
		const GArray *homes = room_owners(sweep->room, nodes[i]);

		for (guint j = 0; homes && j < homes->len; j++)
			offer_node(sweep,
				   &sweep->homes[g_array_index(homes, int, j)],
				   nodes[i]);
	}
}

static void start_at_home(sweep_t *sweep, const run_t *run)
{
	const GArray *nodes =
		site_partition(sweep->runs->hardware->site, run->home)->nodes;
	home_t *home = &sweep->homes[run->home];
	absentee_t guest;

	if (!home->line)
		return;
	while (take_absentee(home->absent[FOR_ITS_TURN], run->submit, &guest))
		sweep->at_home[guest.run] =
			MIN(sweep->at_home[guest.run], sweep->now);
	if (isinf(oldest_absent(home)) ||
	    first_in_line(sweep, home, oldest_absent(home)))
		return;
	for (guint i = 0; i < nodes->len; i++)
		offer_node(sweep, home, g_array_index(nodes, int, i));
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

static void leave(sweep_t *sweep, uint32_t index)
{
	const run_t *run = &sweep->runs->all[index];
	const site_partition_t *partition =
		site_partition(sweep->runs->hardware->site, run->home);
	resources_t share = room_share(sweep->room, run, run->home);
	int cause = scarcest(run->amount, partition->size);
	home_t *home = &sweep->homes[run->home];

	for (guint i = 0; i < partition->nodes->len; i++) {
		if (could_start(sweep, run,
				g_array_index(partition->nodes, int, i))) {
			sweep->at_home[index] = sweep->now;
			return;
		}
	}
	g_assert(home->absent[cause] && home->absent[FOR_ITS_TURN]);
	add_absentee(home->absent[cause],
		     (absentee_t){ amount_of(share, cause), index });
	add_absentee(home->absent[FOR_ITS_TURN],
		     (absentee_t){ run->submit, index });
}

static void apply(sweep_t *sweep, event_t event)
{
	const run_t *run = &sweep->runs->all[event.run];

	if (event.kind == CLAIMS_ROOM)
		room_change(sweep->room, run, 1);
	else if (event.kind == LEAVES)
		leave(sweep, event.run);
	else if (event.kind == STARTS)
		start_at_home(sweep, run);
	else
		end_run(sweep, run);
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

static int by_submit(const void *a, const void *b)
{
	return run_compare_submits(*(run_t *const *) a, *(run_t *const *) b);
}

static void open_home(home_t *home)
{
	home->line = g_ptr_array_new();
	for (int cause = 0; cause < CAUSES; cause++)
		home->absent[cause] =
			g_array_new(false, false, sizeof(absentee_t));
}

static void close_home(home_t *home)
{
	g_ptr_array_unref(home->line);
	for (int cause = 0; cause < CAUSES; cause++)
		g_array_unref(home->absent[cause]);
}

static room_t *open_homes(const runs_t *runs, home_t *homes, period_t period)
{
	guint count = runs->hardware->site->partitions->len;
	bool *is_home = g_new0(bool, count);
	room_t *room;

	for (run_t *run = runs->all; run < runs->all + runs->count; run++)
		if (has_moved(runs, run, period) && !homes[run->home].line)
			open_home(&homes[run->home]);
	for (run_t *run = runs->all; run < runs->all + runs->count; run++)
		if (homes[run->home].line && run->has_run && !run->is_guest &&
		    run->start > run->submit)
			g_ptr_array_add(homes[run->home].line, run);
	for (guint i = 0; i < count; i++) {
		is_home[i] = homes[i].line;
		if (is_home[i])
			g_ptr_array_sort(homes[i].line, by_submit);
	}
	room = room_new(runs, is_home);
	g_free(is_home);
	return room;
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
	home_t *homes = g_new0(home_t, site->partitions->len);
	double *times = g_new(double, runs->count);
	double origin = MAX(floor(period.since), 0) - 1;
	g_autoptr(room_t) room = open_homes(runs, homes, period);
	g_autoptr(GArray) unfit = g_array_new(false, false, sizeof(absentee_t));
	sweep_t sweep = { runs, room, homes, times, unfit, origin };
	g_autoptr(GArray) events = list_events(&sweep, period, origin);

	for (uint32_t i = 0; i < runs->count; i++)
		times[i] = period.until;
	for (guint i = 0; i < events->len; i++) {
		event_t event = g_array_index(events, event_t, i);

		sweep.now = origin + event.second;
		apply(&sweep, event);
	}
	for (uint32_t i = 0; i < runs->count; i++)
		times[i] = has_moved(runs, &runs->all[i], period)
				   ? gain_of(&runs->all[i], times[i], period)
				   : 0;
	for (guint i = 0; i < site->partitions->len; i++)
		if (homes[i].line)
			close_home(&homes[i]);
	g_free(homes);
	return times;
}
