/*
 * The cluster's partitions and nodes, and what runs on each node, as copied out
 * of slurmctld. Unless it says otherwise, a function needs the read locks.
 */
#ifndef SPILLWAY_LAYOUT_H
#define SPILLWAY_LAYOUT_H

#include "model/resources.h"
#include "plugin/util.h"

/* Each costs a call of the select plugin, under the write locks. */
enum {
	MOST_NODE_KINDS = 8
};

typedef struct {
	resources_t size, used;
	double memory;	  /* scheduled or not */
	time_t last_end;  /* of its jobs, by their limits */
	int first_hold;	  /* -1 for none */
	uint16_t threads; /* of a core */
	bool usable;	  /* neither down, drained nor reserved */
	bool asleep;
	bool completing;
	bool kept;	/* for one user, or one MCS label */
	uint64_t print; /* changes when any of this does */
} node_t;

/* One job's part of one node. */
typedef struct {
	resources_t amount;
	time_t end;
	int node;
	int next;      /* on the same node, or -1 */
	bool is_first; /* of its job, whose other holds follow it */
	bool is_guest;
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
	uint16_t least_threads;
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

/*
 * Takes out of nodes the first one and all that are built like it, and returns
 * those. They also agree in each of features, a job's list that may be NULL.
 */
bitstr_t *layout_take_kind(bitstr_t *nodes, list_t *features);

/* These return a partition's index, or -1. guess may be any number. */
int layout_index_of(const layout_t *layout, const part_record_t *record,
		    int guess);
int layout_find(const layout_t *layout, const char *name, size_t length);

/* OverTimeLimit in minutes, or INFINITE. */
uint32_t layout_overtime(const part_record_t *record);

/* How long a job may keep its nodes after its limit has run out. */
time_t layout_overrun(const part_record_t *record);

/* A partition's JOB_DEF_CPU_PER_GPU or JOB_DEF_MEM_PER_GPU, or 0. */
uint64_t layout_gpu_default(const part_record_t *record, uint16_t type);

/* Slurm's own test of this writes to the log when it fails. */
bool layout_admits_qos(const part_record_t *record, uint32_t qos_id);

static inline bool partition_forces_sharing(const part_record_t *record)
{
	return record->max_share > (SHARED_FORCE | 1);
}

static inline resources_t node_free(const node_t *node)
{
	return resources_sub(node->size, node->used);
}

#endif
