#include "contrib/cli/report/room.h"

#include "contrib/cli/site/constraint.h"

typedef struct {
	resources_t free, guests; /* free is without the guests */
	GArray *owners;		  /* int; NULL if it has none */
	int top_tier;		  /* of those */
} node_t;

typedef struct {
	int guests; /* on its nodes, each counted once for each node */
	bool has_changed;
	resources_t largest; /* of its nodes */
	resources_t free;    /* on all of them, with the guests */
} owner_t;

/* A node that has a free CPU, at least without the guests. */
typedef struct {
	resources_t with, without;
	int kind;
} opening_t;

/* What a job needs of each of its nodes. */
typedef struct {
	resources_t each;
	uint32_t nodes;
	const bool *suits; /* by kind; NULL for all */
} shape_t;

struct room {
	const runs_t *runs;
	const site_t *site;
	node_t *nodes;
	owner_t *owners;
	bool **suits; /* by the trace's needs */
	uint64_t steps;

	/* The current round */
	int owner;
	opening_t *openings;
	uint32_t opening_count;
	resources_t without; /* on all of the owner's nodes */
	resources_t most;    /* on any one, without the guests */
};

static resources_t node_size(const site_t *site, int node)
{
	resources_t size = site_kind(site, site_kind_index(site, node))->size;

	if (!size.memory)
		size.memory = INFINITY;
	/* --partitions gives only CPUs. */
	if (!site->file)
		size.gpus = INFINITY;
	return size;
}

static void add_owner(room_t *room, int index)
{
	const site_partition_t *partition = site_partition(room->site, index);
	owner_t *owner = &room->owners[index];

	for (guint i = 0; i < partition->nodes->len; i++) {
		node_t *node =
			&room->nodes[g_array_index(partition->nodes, int, i)];

		if (!node->owners)
			node->owners = g_array_new(false, false, sizeof(int));
		g_array_append_val(node->owners, index);
		node->top_tier = MAX(node->top_tier, partition->tier);
		owner->largest = resources_max(owner->largest, node->free);
		owner->free = resources_add(owner->free, node->free);
	}
}

room_t *room_new(const runs_t *runs, const bool *owners)
{
	const site_t *site = runs->hardware->site;
	room_t *room = g_new(room_t, 1);

	*room = (room_t){
		.runs = runs,
		.site = site,
		.nodes = g_new0(node_t, site->nodes->len),
		.owners = g_new0(owner_t, site->partitions->len),
		.suits = g_new0(bool *, runs->trace->needs->len),
		.openings = g_new(opening_t, site->nodes->len),
	};
	for (int i = 0; i < (int) site->nodes->len; i++)
		room->nodes[i].free = node_size(site, i);
	for (int i = 0; i < (int) site->partitions->len; i++)
		if (owners[i])
			add_owner(room, i);
	return room;
}

void room_free(room_t *room)
{
	for (guint i = 0; i < room->site->nodes->len; i++)
		if (room->nodes[i].owners)
			g_array_unref(room->nodes[i].owners);
	for (guint i = 0; i < room->runs->trace->needs->len; i++)
		g_free(room->suits[i]);
	g_free(room->nodes);
	g_free(room->owners);
	g_free(room->suits);
	g_free(room->openings);
	g_free(room);
}

/* A scavenger's job keeps no owner's job waiting. */
static bool gives_way(const room_t *room, const run_t *run, const node_t *node)
{
	const site_partition_t *partition =
		site_partition(room->site, run->owner);

	return room->site->preemption == PREEMPT_BY_TIER && !run->is_guest &&
	       partition->preempt_mode && partition->tier < node->top_tier &&
	       !room->owners[run->owner].largest.cpus;
}

static void change_node(room_t *room, node_t *node, const run_t *run,
			resources_t share, int sign)
{
	if (!node->owners || gives_way(room, run, node))
		return;
	if (run->is_guest)
		node->guests = resources_add(node->guests, share);
	else
		node->free = resources_sub(node->free, share);
	for (guint i = 0; i < node->owners->len; i++) {
		owner_t *owner =
			&room->owners[g_array_index(node->owners, int, i)];

		owner->has_changed = true;
		owner->guests += run->is_guest ? sign : 0;
		owner->free = resources_sub(owner->free, share);
	}
}

/* Accounting does not say how much of each node a job had. */
void room_change(room_t *room, const run_t *run, int sign)
{
	uint32_t count;
	const int *nodes = hardware_nodes(room->runs->hardware, run->job,
					  run->owner, &count);
	double cpus = 0;

	for (uint32_t i = 0; i < count; i++)
		cpus += node_size(room->site, nodes[i]).cpus;
	for (uint32_t i = 0; i < count; i++) {
		resources_t share =
			resources_scale(run->amount, (double) sign / count);

		share.cpus = sign * run->amount.cpus *
			     node_size(room->site, nodes[i]).cpus / cpus;
		change_node(room, &room->nodes[nodes[i]], run, share, sign);
	}
}

resources_t room_on_node(const room_t *room, int node)
{
	return resources_sub(room->nodes[node].free, room->nodes[node].guests);
}

resources_t room_in_all(const room_t *room, int owner)
{
	return room->owners[owner].free;
}

const GArray *room_owners(const room_t *room, int node)
{
	return room->nodes[node].owners;
}

bool room_has_changed(const room_t *room, int owner)
{
	return room->owners[owner].has_changed;
}

bool room_has_guests(const room_t *room, int owner)
{
	return room->owners[owner].guests > 0;
}

void room_survey(room_t *room, int owner)
{
	const GArray *nodes = site_partition(room->site, owner)->nodes;

	room->owners[owner].has_changed = false;
	room->owner = owner;
	room->opening_count = 0;
	room->without = room->most = (resources_t){ 0 };
	room->steps += nodes->len;
	for (guint i = 0; i < nodes->len; i++) {
		int index = g_array_index(nodes, int, i);
		const node_t *node = &room->nodes[index];

		room->without = resources_add(room->without, node->free);
		if (node->free.cpus < ROOM_ROUNDING)
			continue;
		room->most = resources_max(room->most, node->free);
		room->openings[room->opening_count++] =
			(opening_t){ room_on_node(room, index), node->free,
				     site_kind_index(room->site, index) };
	}
}

static const bool *kinds_that_suit(room_t *room, const trace_job_t *job)
{
	const trace_needs_t *needs = trace_needs(room->runs->trace, job);
	bool **suits = &room->suits[job->needs];

	if (*suits || !room->runs->hardware->has_nodes ||
	    (!needs->constraint && !needs->gpu_type))
		return *suits;
	*suits = g_new(bool, room->site->kinds->len);
	for (int i = 0; i < (int) room->site->kinds->len; i++)
		(*suits)[i] = kind_suits(site_kind(room->site, i),
					 needs->constraint, needs->gpu_type);
	return *suits;
}

/* A job that never ran may have asked only for CPUs, and for no nodes. */
static double nodes_needed(const room_t *room, const run_t *run, int owner)
{
	const trace_needs_t *needs = trace_needs(room->runs->trace, run->job);
	double nodes =
		ceil(run->amount.cpus / room->owners[owner].largest.cpus);

	return room->runs->hardware->has_nodes
		       ? MAX(nodes, needs->nodes ?: needs->asked_nodes)
		       : nodes;
}

resources_t room_share(const room_t *room, const run_t *run, int owner)
{
	return resources_scale(run->amount, 1 / nodes_needed(room, run, owner));
}

static shape_t shape_of(room_t *room, const run_t *run)
{
	return (shape_t){ room_share(room, run, room->owner),
			  (uint32_t) nodes_needed(room, run, room->owner),
			  kinds_that_suit(room, run->job) };
}

static resources_t need_on(const room_t *room, const shape_t *shape,
			   const opening_t *opening)
{
	resources_t need = shape->each;

	if (site_partition(room->site, room->owner)->whole_nodes)
		need.cpus =
			MAX(need.cpus,
			    site_kind(room->site, opening->kind)->size.cpus);
	return need;
}

static bool takes(const room_t *room, const shape_t *shape,
		  const opening_t *opening, bool with_guests)
{
	return (!shape->suits || shape->suits[opening->kind]) &&
	       room_fits(need_on(room, shape, opening),
			 with_guests ? opening->with : opening->without);
}

static bool has_nodes_for(room_t *room, const shape_t *shape, bool with_guests)
{
	uint32_t found = 0, i = 0;

	for (; i < room->opening_count && found < shape->nodes; i++)
		found += takes(room, shape, &room->openings[i], with_guests);
	room->steps += i;
	return found == shape->nodes;
}

static void take_nodes(room_t *room, const shape_t *shape)
{
	for (uint32_t i = 0, found = 0; found < shape->nodes; i++) {
		opening_t *opening = &room->openings[i];
		resources_t need = need_on(room, shape, opening);

		if (!takes(room, shape, opening, false))
			continue;
		opening->without = resources_sub(opening->without, need);
		room->without = resources_sub(room->without, need);
		found++;
	}
}

bool room_claim(room_t *room, const run_t *run)
{
	shape_t shape;

	room->steps++;
	if (!room_fits(run->amount, room->without))
		return false;
	shape = shape_of(room, run);
	if (!room_fits(shape.each, room->most) ||
	    !has_nodes_for(room, &shape, false) ||
	    (room_fits(run->amount, room_in_all(room, room->owner)) &&
	     has_nodes_for(room, &shape, true)))
		return false;
	take_nodes(room, &shape);
	return true;
}

bool room_is_spent(const room_t *room)
{
	return room->without.cpus < 1 - ROOM_ROUNDING;
}

uint64_t room_steps(const room_t *room)
{
	return room->steps;
}
