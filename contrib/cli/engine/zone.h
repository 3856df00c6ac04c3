/*
 * The simulated nodes, and the jobs that run on them. Partitions that share
 * nodes, directly or through others, form a zone. Each zone numbers its nodes
 * from 0, so that work in one takes no longer for the size of the others.
 */
#ifndef SPILLWAY_ENGINE_ZONE_H
#define SPILLWAY_ENGINE_ZONE_H

#include "contrib/cli/engine/running_list.h"
#include "contrib/cli/engine/vector.h"
#include "contrib/cli/site/site.h"
#include "model/timeline/node_set.h"
#include "model/timeline/node_table.h"

/* What one job has of one node. */
typedef struct {
	int node;
	resources_t amount;
} portion_t;

typedef struct {
	portion_t *items;
	size_t count, room;
	resources_t total;
} placement_t;

/* What the zone knows of an entry of its table's jobs. */
typedef struct {
	double end; /* the table has it in whole seconds */
	uint32_t job;
	int previous; /* on the same node, or -1 */
	int sibling;  /* of the same job, or -1 */
	bool yields;  /* it could be preempted */
} part_t;

typedef struct zone zone_t;

/* A partition's nodes. used counts the jobs of all partitions on them. */
typedef struct {
	zone_t *zone;
	node_set_t nodes;
	VECTOR(int) list;
	resources_t size, used;
} zone_partition_t;

struct zone {
	int index;
	bool has_real_nodes;
	/* One partition's pool of like CPUs, which is then a single node. */
	bool is_counted;
	VECTOR(int) partitions; /* the highest tier first */
	node_table_t table;
	const node_kind_t **kinds; /* of each node */

	node_set_t roomy;      /* the nodes with a free CPU */
	node_set_t yielding;   /* those with a job that could be preempted */
	resources_t *yielded;  /* by node, what such jobs hold */
	size_t yielding_count; /* of such jobs */

	node_set_t suspended; /* the nodes to which a job will come back */
	running_list_t running;
	running_list_t *all_running; /* of all zones, if backfill merges ends */
	VECTOR(part_t) parts;

	/* The zone's own */
	int spare_part;
	int *suspended_counts;	     /* by node */
	zone_partition_t ***sharers; /* by node: its partitions, and NULL */
};

typedef struct {
	VECTOR(zone_t) all;
	zone_partition_t *partitions;
	int partition_count;
	GPtrArray *sharer_lists;
	running_list_t running;
} zones_t;

void zones_init(zones_t *zones, const site_t *site);
void zones_destroy(zones_t *zones);

/* An empty set with room for the zone's nodes. Free its words. */
node_set_t zone_new_set(const zone_t *zone);

/* The model's clock, on which 0 is no time. Rounds up. */
static inline time_t zone_time(double time)
{
	return time < 1e15 ? (time_t) ceil(time) + 86400 : NEVER;
}

typedef struct {
	uint32_t job;
	double end; /* by its limit */
	bool is_guest, yields;
} occupant_t;

void zone_occupy(zone_t *zone, occupant_t occupant,
		 const placement_t *placement);

/* Returns false if no such job runs. Otherwise had is what it held. */
bool zone_release(zone_t *zone, uint32_t job, double end, placement_t *had);

/* sign is 1 as a job is suspended, and -1 as it resumes. */
void zone_count_suspended(zone_t *zone, const placement_t *placement, int sign);

/* The last end on the node up to then, or -INFINITY. */
double zone_last_end(const zone_t *zone, int node, double time);

/* What is free then, by the limits, and optionally without those that yield. */
resources_t zone_free_at(const zone_t *zone, int node, double time,
			 bool by_preemption);

#define zone_each_part(part, zone, running)                                    \
	for (int part = (running)->first_part; part >= 0;                      \
	     part = (zone)->parts.items[part].sibling)

#define zone_each_part_on(part, zone, node)                                    \
	for (int part = (zone)->table.nodes[node].first_job; part >= 0;        \
	     part = (zone)->table.jobs.items[part].next)

#endif
