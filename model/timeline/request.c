#include "model/timeline/request.h"

#include <sys/param.h>

static uint32_t or_one(uint32_t count)
{
	return count ? count : 1;
}

void job_options_add_gpus(job_options_t *job, gpu_options_t gpus)
{
	uint64_t on_each =
		gpus.per_node ? gpus.per_node
			      : MAX(MAX(gpus.per_socket, gpus.per_task), 1);
	uint64_t total = MAX(gpus.per_job, gpus.per_task * or_one(job->tasks));

	job->gpus_per_node += on_each;
	job->gpus += MAX(total, on_each * or_one(job->min_nodes));
}

static void count_cpus(request_t *request, const job_options_t *job)
{
	uint32_t on_each = or_one(job->cpus_per_node);

	if (!job->overcommits)
		on_each = MAX(on_each, or_one(job->tasks_per_node) *
					       request->cpus_per_task);
	request->per_node.cpus = on_each;
	request->total.cpus =
		fmax(or_one(job->cpus), (double) on_each * request->min_nodes);
}

static void add_gpus(resources_t *amount, const job_options_t *job, double gpus)
{
	amount->gpus = gpus;
	amount->cpus = fmax(amount->cpus, job->cpus_per_gpu * gpus);
	amount->memory = job->memory_per_gpu * gpus;
}

/* The threads that it leaves idle are still its own. Returns the factor. */
static double add_idle_threads(request_t *request, const job_options_t *job,
			       const partition_terms_t *partition)
{
	double usable =
		job->threads_per_core ? job->threads_per_core : HUGE_VAL;
	double factor;

	if (job->tasks_per_core)
		usable = fmin(usable, (double) job->tasks_per_core *
					      request->cpus_per_task);
	factor = fmax(partition->least_threads / usable, 1);
	request->spares_threads = isfinite(usable);
	request->total.cpus *= factor;
	request->per_node.cpus *= factor;
	return factor;
}

static void round_up_cpus(request_t *request,
			  const partition_terms_t *partition)
{
	double step = fmax(request->whole_nodes ? partition->smallest.cpus
						: partition->least_threads,
			   1);

	request->total.cpus = step * fmax(ceil(request->total.cpus / step),
					  request->min_nodes);
}

static void count_memory(request_t *request, const job_options_t *job,
			 double idle_factor, const partition_terms_t *partition)
{
	if (job->memory_per_cpu > 0) {
		request->memory_per_cpu = job->memory_per_cpu / idle_factor;
		request->per_node.memory =
			request->memory_per_cpu * request->per_node.cpus;
		request->total.memory =
			request->memory_per_cpu * request->total.cpus;
		return;
	}
	request->whole_memory = job->memory_per_node <= 0;
	request->per_node.memory = request->whole_memory
					   ? partition->smallest.memory
					   : job->memory_per_node;
	request->total.memory = request->per_node.memory * request->min_nodes;
}

static void forget_memory(request_t *request, const job_options_t *job)
{
	request->total.memory = request->per_node.memory = 0;
	request->memory_per_cpu = 0;
	/* Sharing nodes and naming no memory, it was given none. */
	request->whole_memory &= request->whole_nodes || job->names_memory;
}

request_t request_of(const job_options_t *job,
		     const partition_terms_t *partition)
{
	uint32_t min_nodes = or_one(job->min_nodes);
	request_t request = {
		.min_nodes = min_nodes,
		.max_nodes =
			MIN(job->max_nodes ? job->max_nodes : ANY_NODE_COUNT,
			    MAX(partition->max_nodes, min_nodes)),
		.cpus_per_task = or_one(job->cpus_per_task),
		.limit = job->limit,
		.whole_nodes = job->whole_nodes || partition->whole_nodes,
	};
	double idle_factor;

	count_cpus(&request, job);
	add_gpus(&request.per_node, job, job->gpus_per_node);
	add_gpus(&request.total, job, job->gpus);
	if (request.max_nodes == 1)
		request.per_node = request.total;
	idle_factor = add_idle_threads(&request, job, partition);
	round_up_cpus(&request, partition);
	if (request.total.memory <= 0)
		count_memory(&request, job, idle_factor, partition);
	if (!partition->schedules_memory)
		forget_memory(&request, job);
	return request;
}

resources_t request_share(const request_t *request, const node_t *node,
			  resources_t free)
{
	const resources_t nothing = { 0 };

	if (!resources_fit(request->per_node, free) ||
	    (request->whole_nodes && free.cpus < node->size.cpus) ||
	    (request->whole_memory && free.memory < node->size.memory))
		return nothing;
	if (request->whole_nodes)
		return free;
	if (request->memory_per_cpu > 0)
		free.cpus = fmin(free.cpus,
				 floor(free.memory / request->memory_per_cpu));
	/* Whole tasks only, but the total counts the cores that they touch. */
	if (request->cpus_per_task > 1) {
		double core = node->threads;

		free.cpus =
			core * ceil((free.cpus -
				     fmod(free.cpus, request->cpus_per_task)) /
				    core);
	}
	return free.cpus > 0 ? free : nothing;
}
