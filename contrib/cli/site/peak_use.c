#include "contrib/cli/site/peak_use.h"

#include "model/heap.h"

/* Sums of shares are not exact, and must not be rounded up for that. */
#define ROUNDING 1e-4

/* The parts of a job's CPUs and of its GPUs that lie in one pool. */
typedef struct {
	pool_t *pool;
	double cpus, gpus;
} share_t;

typedef struct {
	guint first, count;
} span_t;

typedef struct {
	double time;
	uint32_t job;
} event_t;

typedef struct {
	const trace_t *trace;
	pools_t *pools;
	GArray *shares;
	span_t *of_list;	/* the shares of a job on these nodes */
	span_t *of_partition;	/* and of one whose nodes are unknown */
	double *in_use, *peaks; /* CPUs, by partition */
} meter_t;

static const trace_job_t *job_at(const meter_t *meter, uint32_t index)
{
	return &g_array_index(meter->trace->jobs, trace_job_t, index);
}

static share_t *share_at(const meter_t *meter, span_t span, guint index)
{
	return &g_array_index(meter->shares, share_t, span.first + index);
}

/* A job is spread evenly over its nodes. in_use counts them meanwhile. */
static span_t share_list(meter_t *meter, const listed_nodes_t *list,
			 const GPtrArray *pool_of)
{
	span_t span = { .first = meter->shares->len };

	for (uint32_t i = 0; i < list->count; i++) {
		share_t share = { .pool = pool_at(pool_of, list->nodes[i]) };

		if (!share.pool->in_use.cpus++)
			g_array_append_val(meter->shares, share);
	}
	span.count = meter->shares->len - span.first;
	for (guint i = 0; i < span.count; i++) {
		share_t *share = share_at(meter, span, i);

		share->cpus = share->gpus =
			share->pool->in_use.cpus / list->count;
		share->pool->in_use.cpus = 0;
	}
	return span;
}

/* GPUs go to one pool that has some, so as not to invent them in the others. */
static span_t share_partition(meter_t *meter, const GPtrArray *pools)
{
	span_t span = { meter->shares->len, pools->len };
	double nodes = 0;
	guint with_gpus = 0;

	for (guint i = 0; i < pools->len; i++) {
		nodes += pool_at(pools, i)->nodes;
		if (pool_at(pools, i)->size.gpus >
		    pool_at(pools, with_gpus)->size.gpus)
			with_gpus = i;
	}
	for (guint i = 0; i < pools->len; i++) {
		share_t share = { pool_at(pools, i),
				  nodes ? pool_at(pools, i)->nodes / nodes : 1,
				  i == with_gpus };

		g_array_append_val(meter->shares, share);
	}
	return span;
}

static void note_needs(pool_t *pool, const trace_needs_t *needs, double part)
{
	pool->size.memory = MAX(pool->size.memory, memory_on_a_node(needs));
	pool->size.gpus = MAX(pool->size.gpus, part * needs->gpus);
	if (needs->gpu_type)
		g_hash_table_add(pool->gpu_types, (char *) needs->gpu_type);
}

/* Only a job that was certainly in a pool shows what its nodes have. */
static void note_hardware(const meter_t *meter, const trace_job_t *job)
{
	const trace_needs_t *needs = trace_needs(meter->trace, job);
	const GPtrArray *pools = meter->pools->of[job->ran_in];
	span_t span = meter->of_list[job->node_list];

	if (!span.count && pools->len == 1)
		note_needs(pool_at(pools, 0), needs, 1);
	for (guint i = 0; i < span.count; i++)
		note_needs(share_at(meter, span, i)->pool, needs,
			   share_at(meter, span, i)->gpus);
}

/* sign is 1 at the job's start, and -1 at its end. */
static void count_job(meter_t *meter, const trace_job_t *job, double sign)
{
	double cpus = sign * job->cpus;
	double gpus = sign * trace_needs(meter->trace, job)->gpus;
	span_t span = meter->of_list[job->node_list];

	if (!span.count)
		span = meter->of_partition[job->ran_in];
	for (guint i = 0; i < span.count; i++) {
		const share_t *share = share_at(meter, span, i);
		pool_t *pool = share->pool;

		pool->in_use.cpus += share->cpus * cpus;
		pool->in_use.gpus += share->gpus * gpus;
		pool->size.cpus = MAX(pool->size.cpus, pool->in_use.cpus);
		pool->size.gpus = MAX(pool->size.gpus, pool->in_use.gpus);
	}
	meter->in_use[job->ran_in] += cpus;
	meter->peaks[job->ran_in] =
		MAX(meter->peaks[job->ran_in], meter->in_use[job->ran_in]);
}

static bool is_earlier(const void *a, const void *b)
{
	return ((const event_t *) a)->time < ((const event_t *) b)->time;
}

static int by_time(const void *a, const void *b)
{
	return is_earlier(b, a) - is_earlier(a, b);
}

static GArray *list_starts(const meter_t *meter, const uint32_t *given)
{
	GArray *starts = g_array_new(false, false, sizeof(event_t));
	bool is_needed[TRACE_MAX_PARTITIONS] = { false };

	for (int i = 0; i < meter->pools->partition_count; i++)
		is_needed[i] = !given[i] || pools_are_shared(meter->pools, i);
	for (uint32_t i = 0; i < meter->trace->jobs->len; i++) {
		const trace_job_t *job = job_at(meter, i);
		event_t start = { job->submit + MAX(job->recorded_wait, 0), i };

		if (start.time + job->run > start.time &&
		    (is_needed[job->ran_in] ||
		     trace_needs(meter->trace, job)->gpus))
			g_array_append_val(starts, start);
	}
	g_array_sort(starts, by_time);
	return starts;
}

/* The heap of ends takes the place of the starts that have passed. */
static void run_through(meter_t *meter, GArray *starts)
{
	event_t *events = (event_t *) starts->data;
	heap_t ends = { events, 0, sizeof(event_t), is_earlier };

	for (size_t i = 0; i < starts->len; i++) {
		event_t event = events[i];

		for (; ends.count && events[0].time <= event.time;
		     ends.count--) {
			count_job(meter, job_at(meter, events[0].job), -1);
			heap_pop(ends);
		}
		count_job(meter, job_at(meter, event.job), 1);
		event.time += job_at(meter, event.job)->run;
		heap_push(ends, &event);
		ends.count++;
	}
}

static void round_up(const GPtrArray *pools)
{
	for (guint i = 0; i < pools->len; i++) {
		resources_t *size = &pool_at(pools, i)->size;

		size->cpus =
			ceil(CLAMP(size->cpus - ROUNDING, 0, TRACE_MAX_CPUS));
		size->gpus =
			ceil(CLAMP(size->gpus - ROUNDING, 0, TRACE_MAX_CPUS));
	}
}

void peak_use_measure(const trace_t *trace, const node_use_t *use,
		      const GPtrArray *pool_of, const uint32_t *given,
		      pools_t *pools, double *peaks)
{
	g_autoptr(GArray) shares = g_array_new(false, false, sizeof(share_t));
	span_t *of_list = g_new0(span_t, use->list_count);
	span_t of_partition[TRACE_MAX_PARTITIONS] = { 0 };
	double in_use[TRACE_MAX_PARTITIONS] = { 0 };
	meter_t meter = { trace,	pools,	shares, of_list,
			  of_partition, in_use, peaks };
	g_autoptr(GArray) starts = list_starts(&meter, given);

	for (size_t i = 0; i < use->list_count; i++)
		of_list[i] = share_list(&meter, &use->lists[i], pool_of);
	for (uint32_t i = 0; i < trace->jobs->len; i++) {
		const trace_job_t *job = job_at(&meter, i);

		peaks[job->home] = MAX(peaks[job->home], job->cpus);
		if (job->needs)
			note_hardware(&meter, job);
	}
	for (int i = 0; i < pools->partition_count; i++)
		of_partition[i] = share_partition(&meter, pools->of[i]);
	run_through(&meter, starts);
	g_free(of_list);
	round_up(pools->all);
	for (int i = 0; i < pools->partition_count; i++)
		peaks[i] = CLAMP(peaks[i], 1, TRACE_MAX_CPUS);
}
