/*
 * The cluster's partitions and nodes, and what runs on each node, as copied out
 * of slurmctld. Unless it says otherwise, a function needs the read locks.
 */
#ifndef SPILLWAY_LAYOUT_H
#define SPILLWAY_LAYOUT_H

#include "plugin/util.h"

typedef struct {
	char *name;
	uint32_t name_hash;
	part_record_t *record; /* valid until the locks are released */
	uint16_t tier;	       /* PriorityTier */
	bitstr_t *bitmap;
	ARRAY(int) nodes;
	ARRAY(int) overlaps; /* partitions, itself too, from the highest tier */

	/* The extremes among its nodes */
	resources_t smallest, largest;
	uint16_t least_threads;
} partition_t;

typedef struct {
	partition_t *partitions;
	int partition_count;
	node_table_t table;
	uint32_t gpu_id;
	bool schedules_memory;
	bool gives_whole_nodes; /* to every job */
	bool merges_ends;	/* see model/end_windows.h */
	time_t window_step;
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
			   bool is_guest, int *first_node);

/* What a job keeps from others on a node, which is its host-th. */
resources_t layout_held_on(const layout_t *layout, const job_record_t *job,
			   int node, uint32_t host);

/* These return a partition's index, or -1. guess may be any number. */
int layout_index_of(const layout_t *layout, const part_record_t *record,
		    int guess);
int layout_find(const layout_t *layout, const char *name, size_t length);
int layout_named(const layout_t *layout, const char *name);

#endif
