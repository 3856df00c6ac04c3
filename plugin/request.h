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

/* The same with the least time that backfill would start it for. */
request_t request_of_waiter(const layout_t *layout, const job_record_t *job,
			    const partition_t *partition);

/* The time limit in minutes that the job would start with. */
uint32_t request_minutes(const job_record_t *job,
			 const part_record_t *partition);

/* Equal for jobs that would be given the same, and for those that every
 * receiver would judge alike. */
uint64_t request_size(const job_record_t *job);
uint64_t request_shape(const job_record_t *job);

typedef enum {
	FEATURES_ACTIVE, /* no node is rebooted for a guest */
	FEATURES_ANY
} features_t;

/*
 * Each of these gives some of the partition's nodes, and fewer than the one
 * before, or NULL if they lack something that the job insists on.
 */

/* Those that backfill hands to the select plugin. */
bitstr_t *request_considered_nodes(job_record_t *job,
				   const partition_t *partition);

/* Those that also have its GRES. */
bitstr_t *request_suited_nodes(job_record_t *job, const partition_t *partition,
			       features_t features);

/* Those that are large enough too; only those that it names, if they will do.
 */
bitstr_t *request_wanted_nodes(const layout_t *layout, job_record_t *job,
			       const request_t *request,
			       const partition_t *partition);

/*
 * For a job whose nodes must all agree in one of several features, as in
 * "[a|b]": the nodes that have any. Otherwise NULL. Call it after one of the
 * above.
 */
bitstr_t *request_alternatives(const job_record_t *job);

static inline bool request_can_requeue(const job_record_t *job)
{
	return job->batch_flag && job->details->requeue;
}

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
