/* A cluster's nodes and the jobs that run on them. The host fills it in. */
#ifndef SPILLWAY_NODE_TABLE_H
#define SPILLWAY_NODE_TABLE_H

#include <stddef.h>
#include <stdint.h>
#include <time.h>

#include "model/resources.h"

/* Later than any time, and still safe to add to. */
#define NEVER ((time_t) 1 << 60)

static inline time_t earlier(time_t a, time_t b)
{
	return a < b ? a : b;
}

static inline time_t later(time_t a, time_t b)
{
	return a > b ? a : b;
}

typedef struct {
	resources_t size, used;
	double memory;	  /* scheduled or not */
	time_t last_end;  /* of its jobs, by their limits */
	int first_job;	  /* in the table's jobs, or -1 */
	uint16_t threads; /* of a core */
	bool usable;	  /* neither down, drained nor reserved */
	bool asleep;
	bool kept;	      /* for one user, or one MCS label */
	uint64_t fingerprint; /* the host's; changes when the node does */
} node_t;

/* One job's part of one node. */
typedef struct {
	resources_t amount;
	time_t end; /* by its limit */
	int node;
	int next;      /* on the same node, or -1 */
	bool is_first; /* of its job, whose other parts follow it */
	bool is_guest;
} node_job_t;

typedef struct {
	node_t *nodes;
	int node_count;
	struct {
		node_job_t *items;
		size_t count, room;
	} jobs;
} node_table_t;

/* Counts on its node the part that the host has just appended to jobs. */
static inline void node_table_book_last(node_table_t *table)
{
	node_job_t *job = &table->jobs.items[table->jobs.count - 1];
	node_t *node = &table->nodes[job->node];

	job->next = node->first_job;
	node->first_job = (int) table->jobs.count - 1;
	node->used = resources_add(node->used, job->amount);
	node->last_end = later(node->last_end, job->end);
}

static inline resources_t node_free(const node_t *node)
{
	return resources_sub(node->size, node->used);
}

#endif
