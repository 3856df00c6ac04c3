#include "plugin/screen.h"

enum {
	SHALLOW_JOBS = 512,
	/* A hole can also grow without a change on its nodes. */
	HOLE_SECONDS = 30
};

bool screen_is_due(const balancer_t *balancer)
{
	size_t jobs = 0;

	for (int i = 0; i < balancer->layout.partition_count; i++)
		jobs += balancer->views[i].queue_length;
	return jobs > SHALLOW_JOBS;
}

static bool knows_hole(const balancer_t *balancer, int receiver)
{
	return balancer->now - balancer->census[receiver].hole_seen <=
	       HOLE_SECONDS;
}

static bool has_chance_in(const balancer_t *balancer, const entry_t *entry,
			  int receiver)
{
	const brief_t *demand = &entry->demand;
	const census_t *census = &balancer->census[receiver];

	if (demand->node_cpus > census->node_cpus ||
	    (demand->limit > census->max_time && !demand->ignores_max_time))
		return false;
	return !knows_hole(balancer, receiver) || census->hole_end == NEVER ||
	       demand->limit <= census->hole_end - balancer->now;
}

/* Holes are measured only here: each taking of the locks can wait for seconds.
 */
bool screen_admits(gate_t *gate, const entry_t *entry, int receiver)
{
	const balancer_t *balancer = gate->balancer;
	census_t *census = &balancer->census[receiver];

	if (!knows_hole(balancer, receiver) &&
	    has_chance_in(balancer, entry, receiver)) {
		census->hole_end = gate_hole_end(gate, receiver);
		census->hole_seen = balancer->now;
	}
	return has_chance_in(balancer, entry, receiver);
}

static void screen_queue(balancer_t *balancer, int donor, uint16_t sweep,
			 bool deep, int *open)
{
	const partition_settings_t *home =
		&balancer->settings->partitions[donor];
	int open_count = 0;

	for (int i = 0; i < home->give_count; i++)
		if (balancer->views[home->give[i]].up &&
		    balancer->census[home->give[i]].node_cpus > 0)
			open[open_count++] = home->give[i];
	if (!open_count)
		return;
	array_each (waiting, balancer->census[donor].queue) {
		const entry_t *entry = balancer_entry(balancer, waiting->id);
		bool has_chance = !deep;

		if (waiting->pinned)
			continue;
		for (int i = 0; i < open_count && !has_chance; i++)
			has_chance = has_chance_in(balancer, entry, open[i]);
		waiting->pinned = !has_chance || entry->sweep == sweep;
	}
}

void screen_queues(balancer_t *balancer, uint16_t sweep, bool deep)
{
	int count = balancer->layout.partition_count;
	int *open = xcalloc(count + 1, sizeof(*open));

	for (int donor = 0; donor < count; donor++)
		screen_queue(balancer, donor, sweep, deep, open);
	xfree(open);
}
