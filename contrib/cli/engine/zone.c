#include "contrib/cli/engine/zone.h"

static void set_member(node_set_t *set, int node, bool is_member)
{
	(is_member ? node_set_add : node_set_remove)(set, node);
}

/* change is negative for a part that leaves. */
static void count_use(zone_t *zone, int index, resources_t change, bool yields)
{
	node_t *node = &zone->table.nodes[index];

	node->used = resources_add(node->used, change);
	set_member(&zone->roomy, index, node->used.cpus < node->size.cpus);
	for (zone_partition_t **sharer = zone->sharers[index]; *sharer;
	     sharer++)
		(*sharer)->used = resources_add((*sharer)->used, change);
	if (!yields)
		return;
	zone->yielded[index] = resources_add(zone->yielded[index], change);
	set_member(&zone->yielding, index, zone->yielded[index].cpus > 0);
}

static int new_part(zone_t *zone)
{
	int part = zone->spare_part;

	if (part >= 0) {
		zone->spare_part = zone->parts.items[part].sibling;
		return part;
	}
	(void) vector_push(zone->table.jobs);
	(void) vector_push(zone->parts);
	return (int) zone->parts.count - 1;
}

void zone_occupy(zone_t *zone, occupant_t occupant,
		 const placement_t *placement)
{
	time_t end = zone_time(occupant.end);
	int first = -1;

	for (size_t i = placement->count; i--;) {
		const portion_t *portion = &placement->items[i];
		node_t *node = &zone->table.nodes[portion->node];
		int part = new_part(zone);

		zone->table.jobs.items[part] =
			(node_job_t){ .amount = portion->amount,
				      .end = end,
				      .node = portion->node,
				      .next = node->first_job,
				      .is_guest = occupant.is_guest };
		zone->parts.items[part] =
			(part_t){ occupant.end, occupant.job, -1, first,
				  occupant.yields };
		if (node->first_job >= 0)
			zone->parts.items[node->first_job].previous = part;
		first = node->first_job = part;
		node->last_end = later(node->last_end, end);
		count_use(zone, portion->node, portion->amount,
			  occupant.yields);
	}
	zone->yielding_count += occupant.yields;
	running_add(&zone->running,
		    (running_t){ occupant.end, occupant.job, first });
	if (zone->all_running)
		running_add(zone->all_running,
			    (running_t){ occupant.end, occupant.job, first });
}

static void find_last_end(zone_t *zone, int index)
{
	node_t *node = &zone->table.nodes[index];
	time_t before = node->last_end;

	node->last_end = 0;
	zone_each_part_on (part, zone, index) {
		node->last_end =
			later(node->last_end, zone->table.jobs.items[part].end);
		if (node->last_end == before)
			return;
	}
}

/* Returns its sibling. */
static int remove_part(zone_t *zone, int index)
{
	const node_job_t *held = &zone->table.jobs.items[index];
	node_t *node = &zone->table.nodes[held->node];
	part_t *part = &zone->parts.items[index];
	int sibling = part->sibling;

	*(part->previous < 0 ? &node->first_job
			     : &zone->table.jobs.items[part->previous].next) =
		held->next;
	if (held->next >= 0)
		zone->parts.items[held->next].previous = part->previous;
	if (held->end == node->last_end)
		find_last_end(zone, held->node);
	count_use(zone, held->node, resources_scale(held->amount, -1),
		  part->yields);
	part->sibling = zone->spare_part;
	zone->spare_part = index;
	return sibling;
}

bool zone_release(zone_t *zone, uint32_t job, double end, placement_t *had)
{
	int part = running_remove(&zone->running, job, end);

	if (part < 0)
		return false;
	if (zone->all_running)
		running_remove(zone->all_running, job, end);
	had->count = 0;
	had->total = (resources_t){ 0 };
	zone->yielding_count -= zone->parts.items[part].yields;
	while (part >= 0) {
		const node_job_t *held = &zone->table.jobs.items[part];

		*vector_push(*had) = (portion_t){ held->node, held->amount };
		had->total = resources_add(had->total, held->amount);
		part = remove_part(zone, part);
	}
	return true;
}

void zone_count_suspended(zone_t *zone, const placement_t *placement, int sign)
{
	vector_each (portion, *placement) {
		zone->suspended_counts[portion->node] += sign;
		set_member(&zone->suspended, portion->node,
			   zone->suspended_counts[portion->node]);
	}
}

double zone_last_end(const zone_t *zone, int node, double time)
{
	double last = -INFINITY;

	zone_each_part_on (part, zone, node)
		if (zone->parts.items[part].end <= time)
			last = MAX(last, zone->parts.items[part].end);
	return last;
}

resources_t zone_free_at(const zone_t *zone, int node, double time,
			 bool by_preemption)
{
	resources_t free = zone->table.nodes[node].size;

	if (zone_time(time) > zone->table.nodes[node].last_end)
		return free;
	zone_each_part_on (index, zone, node) {
		const part_t *part = &zone->parts.items[index];

		if (part->end > time && !(by_preemption && part->yields))
			free = resources_sub(
				free, zone->table.jobs.items[index].amount);
	}
	return free;
}
