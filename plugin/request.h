/*
 * What a job asks of nodes, and whether given nodes could serve it. This is a
 * count, a little on the hopeful side: the select plugin has the last word.
 */
#ifndef SPILLWAY_REQUEST_H
#define SPILLWAY_REQUEST_H

#include "plugin/layout.h"

typedef struct {
	resources_t total;
	resources_t per_node; /* the least on each */
	double memory_per_cpu;
	uint32_t min_nodes, max_nodes;
	uint32_t cpus_per_task;
	time_t limit; /* NEVER for none */
	bool whole_nodes;
	bool whole_memory;
	bool spares_threads; /* it leaves some of a core idle, if that has
				several */
} request_t;

typedef struct {
	uint32_t nodes;
	resources_t sum;
} tally_t;

/* The job's request, as partition would serve it. */
request_t request_of(const layout_t *layout, const job_record_t *job,
		     const partition_t *partition);

/* The time limit in minutes that the job would start with. */
uint32_t request_minutes(const job_record_t *job,
			 const part_record_t *partition);

/* Equal for jobs that every receiver would judge alike. */
uint64_t request_shape(const job_record_t *job);

/*
 * The partition's nodes that have the job's features and GRES and that it does
 * not exclude. Returns NULL if they lack something that it insists on.
 */
bitstr_t *request_suited_nodes(job_record_t *job, const partition_t *partition);

/* How much of what is free on a node the job could use; nothing if too little.
 */
resources_t request_share(const request_t *request, const node_t *node,
			  resources_t free);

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
