/* What a job asks of a partition, and whether Slurm would ever run it there. */
#ifndef SPILLWAY_ENGINE_ASK_H
#define SPILLWAY_ENGINE_ASK_H

#include "contrib/cli/engine/placement.h"
#include "contrib/cli/engine/queue.h"
#include "contrib/cli/site/membership.h"

typedef struct {
	uint32_t job;
	int partition;
	double limit;	  /* that backfill plans with, in this partition */
	reason_t refusal; /* at home, only for a job that its nodes cannot hold
			   */
	request_t request;
	const node_set_t *nodes; /* that suit it, in the partition's zone */
	const membership_t *member;
	bool may_preempt;
} ask_t;

typedef struct asks asks_t;

/* speeds may be NULL. The arguments must outlive it. */
asks_t *asks_new(const site_t *site, const trace_t *trace, const zones_t *zones,
		 memberships_t *memberships, const double *speeds);
void asks_free(asks_t *asks);

void ask_of(asks_t *asks, uint32_t job, int partition, ask_t *ask);

/* The time limit at speed 1: positive, finite, and no less than the run. */
float asks_limit(const asks_t *asks, uint32_t job);

/* Equal for jobs whose asks differ only in their limits. */
uint64_t asks_shape(const trace_job_t *job);

/* One node of each kind in a partition, and how many are like it. */
typedef struct {
	int node, count;
} sample_t;

const sample_t *asks_samples(const asks_t *asks, int partition, size_t *count);

static inline width_t ask_width(const ask_t *ask)
{
	const request_t *request = &ask->request;

	return (width_t){ request->total.cpus, request->total.gpus,
			  request->per_node.cpus, request->per_node.memory };
}

/* What it counts as against limits, before it has its nodes. */
static inline tres_t ask_tres(const ask_t *ask)
{
	return (tres_t){ ask->request.total, ask->request.min_nodes, 1 };
}

static inline bool tres_within(tres_t tres, tres_t most)
{
	return resources_fit(tres.amount, most.amount) &&
	       tres.nodes <= most.nodes && tres.jobs <= most.jobs;
}

#endif
