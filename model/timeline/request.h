/*
 * What a job asks of nodes, and whether given nodes could serve it. This is a
 * count, a little on the hopeful side: the select plugin has the last word.
 */
#ifndef SPILLWAY_REQUEST_H
#define SPILLWAY_REQUEST_H

#include "model/timeline/node_table.h"

#define ANY_NODE_COUNT UINT32_MAX

/* What sbatch's options and the defaults come to. A 0 was not given. */
typedef struct {
	uint32_t cpus, cpus_per_node, cpus_per_task;
	uint32_t tasks, tasks_per_node, tasks_per_core;
	uint32_t threads_per_core;
	uint32_t min_nodes, max_nodes;
	double gpus, gpus_per_node; /* from job_options_add_gpus() */
	double cpus_per_gpu, memory_per_gpu;
	double memory_per_cpu, memory_per_node; /* with neither, all of it */
	time_t limit;				/* NEVER for none */
	bool names_memory; /* the user did, and no default */
	bool overcommits;
	bool whole_nodes;
} job_options_t;

/* The same of one type of GPU. */
typedef struct {
	uint64_t per_job, per_node, per_socket, per_task;
} gpu_options_t;

/* How a partition serves its jobs. */
typedef struct {
	resources_t smallest;	/* the least of each among its nodes */
	uint16_t least_threads; /* of a core */
	uint32_t max_nodes;	/* or ANY_NODE_COUNT */
	bool whole_nodes;
	bool schedules_memory;
} partition_terms_t;

typedef struct {
	resources_t total;
	resources_t per_node; /* the least on each */
	double memory_per_cpu;
	uint32_t min_nodes, max_nodes;
	uint32_t cpus_per_task;
	time_t limit; /* NEVER for none */
	bool whole_nodes;
	bool whole_memory;
	bool spares_threads; /* it would leave some threads of a core idle */
} request_t;

/* The shares of some nodes, added up. */
typedef struct {
	uint32_t nodes;
	resources_t sum;
} tally_t;

/* Call for each type of GPU, once the counts of nodes and tasks are set. */
void job_options_add_gpus(job_options_t *job, gpu_options_t gpus);

request_t request_of(const job_options_t *job,
		     const partition_terms_t *partition);

/* How much of what is free on a node the job could use, if any will do. */
resources_t request_share(const request_t *request, const node_t *node,
			  resources_t free);

/* The same with the node empty. */
static inline resources_t request_full_share(const request_t *request,
					     const node_t *node)
{
	return request_share(request, node, node->size);
}

static inline bool request_could_use(const request_t *request,
				     const node_t *node)
{
	return request_full_share(request, node).cpus > 0;
}

static inline void tally_add(tally_t *tally, resources_t share)
{
	tally->nodes += share.cpus > 0;
	tally->sum = resources_add(tally->sum, share);
}

static inline bool request_met(const request_t *request, const tally_t *tally)
{
	return tally->nodes >= request->min_nodes &&
	       tally->sum.cpus >= request->total.cpus &&
	       tally->sum.gpus >= request->total.gpus;
}

#endif
