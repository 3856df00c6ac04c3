/*
 * The cluster's partitions and nodes, and what runs on each node, as copied out
 * of slurmctld. Unless it says otherwise, a function needs the read locks.
 */
#ifndef SPILLWAY_LAYOUT_H
#define SPILLWAY_LAYOUT_H

#include "model/resources.h"
#include "plugin/util.h"

/* The CPUs that a node hands out together. */
typedef enum {
	UNIT_CORE,
	UNIT_SOCKET,
	UNIT_NODE,
	UNIT_COUNT
} unit_t;

typedef struct {
	resources_t size, used;
	double memory;	 /* scheduled or not */
	time_t last_end; /* of its jobs, by their limits */
	int first_hold;	 /* -1 for none */
	uint16_t unit_cpus[UNIT_COUNT];
	bool usable; /* neither down, drained nor reserved */
	bool asleep;
	bool completing;
	uint64_t print; /* changes when any of this does */
} node_t;

/* One job's part of one node. */
typedef struct {
	resources_t amount;
	time_t end;
	int node;
	int next; /* on the same node, or -1 */
} hold_t;

typedef struct {
	char *name;
	uint32_t name_hash;
	part_record_t *record; /* valid until the locks are released */
	uint16_t tier;
	bitstr_t *bitmap;
	ARRAY(int) nodes;
	ARRAY(int) overlaps; /* partitions, itself too, from the highest tier */

	/* The extremes among its nodes */
	resources_t smallest, largest;
	double least_memory;
	uint16_t least_unit[UNIT_COUNT], most_unit[UNIT_COUNT];
} partition_t;

typedef struct {
	partition_t *partitions;
	int partition_count;
	node_t *nodes;
	int node_count;
	ARRAY(hold_t) holds;
	uint32_t gpu_id;
	bool schedules_memory;
	bool gives_whole_nodes; /* to every job */
} layout_t;

void layout_build(layout_t *layout);
void layout_free(layout_t *layout); /* needs no lock */

/*
 * Finds the partitions' records again after the locks were taken. Returns false
 * if partitions or their nodes have changed, so that a new layout is due.
 */
bool layout_attach(layout_t *layout);

/* Reads the nodes' sizes and states, and forgets what ran on them. */
void layout_read_nodes(layout_t *layout);

/*
 * Books a job on its nodes and returns all that it holds. first_node carries a
 * hint from one call to the next; any value will do.
 */
resources_t layout_add_job(layout_t *layout, const job_record_t *job,
			   int *first_node);

/* These return a partition's index, or -1. guess may be any number. */
int layout_index_of(const layout_t *layout, const part_record_t *record,
		    int guess);
int layout_find(const layout_t *layout, const char *name, size_t length);

/* How long a job may keep its nodes after its limit has run out. */
time_t layout_overrun(const part_record_t *record);

static inline resources_t node_free(const node_t *node)
{
	return resources_sub(node->size, node->used);
}

#endif
