/* One partition of a few nodes, and a host of the timeline for it. */
#ifndef SPILLWAY_SMALL_CLUSTER_H
#define SPILLWAY_SMALL_CLUSTER_H

#include "model/timeline/timeline.h"

#define NOW 1800000000

enum {
	MOST_NODES = 8,
	MOST_RUNNING = 64,
	EVERY_NODE = (1 << MOST_NODES) - 1
};

/* Sets of nodes have a bit for each. */
typedef struct {
	waiter_t waiter;
	unsigned suited, planned;
} small_job_t;

typedef struct {
	node_t nodes[MOST_NODES];
	int indexes[MOST_NODES];
	node_job_t running[MOST_RUNNING];
	node_table_t table;
	struct {
		unsigned nodes;
		time_t start, end;
	} reservation;
	timeline_moment_t moment;
	timeline_t *timeline;
} small_cluster_t;

static inline void add_node(small_cluster_t *cluster, resources_t size)
{
	int index = cluster->table.node_count++;

	cluster->table.nodes = cluster->nodes;
	cluster->table.jobs.items = cluster->running;
	cluster->indexes[index] = index;
	cluster->nodes[index] = (node_t){
		.size = size, .first_job = -1, .threads = 1, .usable = true
	};
}

static inline void run_on(small_cluster_t *cluster, int node,
			  resources_t amount, time_t end)
{
	cluster->running[cluster->table.jobs.count++] =
		(node_job_t){ .amount = amount, .end = end, .node = node };
	node_table_book_last(&cluster->table);
}

static inline bool is_reserved(const small_cluster_t *cluster, int node,
			       time_t from, time_t until)
{
	return (cluster->reservation.nodes >> node & 1) &&
	       from < cluster->reservation.end &&
	       until > cluster->reservation.start;
}

static inline bool fill_set(const small_cluster_t *cluster, unsigned bits,
			    node_set_t *nodes)
{
	for (int n = 0; n < cluster->table.node_count; n++)
		if (bits >> n & 1)
			node_set_add(nodes, n);
	return bits;
}

static inline bool suited_nodes(void *cluster, const waiter_t *waiter,
				node_set_t *nodes)
{
	return fill_set(cluster, ((const small_job_t *) waiter->job)->suited,
			nodes);
}

static inline bool planned_nodes(void *cluster, const waiter_t *waiter,
				 node_set_t *nodes)
{
	return fill_set(cluster, ((const small_job_t *) waiter->job)->planned,
			nodes);
}

static inline void drop_reserved(void *cluster, const waiter_t *waiter,
				 time_t start, node_set_t *nodes)
{
	node_set_each (n, nodes)
		if (is_reserved(cluster, n, start,
				start + waiter->request.limit))
			node_set_remove(nodes, n);
}

static inline time_t first_return(void *context, const node_set_t *nodes,
				  time_t by)
{
	const small_cluster_t *cluster = context;

	node_set_each (n, nodes)
		if (is_reserved(cluster, n, NOW, by + 1))
			return cluster->reservation.end;
	return NEVER;
}

/* Returns whether anything is free. Free cluster->timeline afterwards. */
static inline bool open_timeline(small_cluster_t *cluster)
{
	timeline_host_t host = { .suited_nodes = suited_nodes,
				 .planned_nodes = planned_nodes,
				 .drop_reserved = drop_reserved,
				 .first_return = first_return,
				 .context = cluster };

	cluster->moment.now = NOW;
	cluster->timeline = timeline_create(&cluster->table, host);
	timeline_begin(cluster->timeline, cluster->moment);
	return timeline_open(
		cluster->timeline,
		(timeline_partition_t){ .nodes = cluster->indexes,
					.node_count = cluster->table.node_count,
					.changed = NOW - 10,
					.is_plain = true });
}

/* One that needs so much on each of so many nodes, and that backfill has not
 * seen. */
static inline small_job_t job_of(uint32_t nodes, resources_t on_each,
				 time_t limit)
{
	return (small_job_t){
		.waiter = { .request = { .total = resources_scale(on_each,
								  nodes),
					 .per_node = on_each,
					 .min_nodes = nodes,
					 .max_nodes = nodes,
					 .cpus_per_task = 1,
					 .limit = limit },
			    .tasks = 1,
			    .eligible = NOW - 10,
			    .is_plain = true },
		.suited = EVERY_NODE,
	};
}

static inline const waiter_t *enter(small_cluster_t *cluster, small_job_t *job)
{
	job->waiter.job = job;
	job->waiter.is_plain &= job->suited == EVERY_NODE;
	timeline_add(cluster->timeline, &job->waiter);
	return &job->waiter;
}

#endif
