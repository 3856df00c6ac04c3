#include "contrib/cli/site/pool_sizes.h"

enum {
	FITTING_ROUNDS = 100
};

#define FITTING_ERROR 0.01 /* of a step */

typedef struct {
	pools_t *pools;
	const uint32_t *given;
	bool is_done[TRACE_MAX_PARTITIONS];
} scaling_t;

/* Iterative proportional fitting, which finds how much of each is shared. */
static void fit_proportions(const pools_t *pools, const uint32_t *given)
{
	for (int round = 0; round < FITTING_ROUNDS; round++) {
		for (int i = 0; i < pools->partition_count; i++) {
			const GPtrArray *list = pools->of[i];
			double cpus = given[i] ? pools_cpus(list) : 0;

			for (guint j = 0; cpus > 0 && j < list->len; j++) {
				resources_t *size = &pool_at(list, j)->size;

				size->cpus = size->cpus / cpus * given[i];
			}
		}
	}
}

/* The new pool is also of each later partition that had all of this one's. */
static pool_t *add_pool_to(scaling_t *scaling, int partition)
{
	const GPtrArray *list = scaling->pools->of[partition];
	guint count = list->len, in_common[TRACE_MAX_PARTITIONS] = { 0 };
	pool_t *added = pools_add(scaling->pools);

	for (guint i = 0; i < count; i++) {
		const pool_t *pool = pool_at(list, i);

		added->size.memory = MAX(added->size.memory, pool->size.memory);
		for (guint j = 0; j < pool->partitions->len; j++)
			in_common[pool_partition(pool, j)]++;
	}
	for (int i = 0; i < scaling->pools->partition_count; i++)
		if (in_common[i] == count && !scaling->is_done[i])
			pools_join(scaling->pools, added, i);
	return added;
}

/* Returns its pools that no other partition's size has settled. */
static GPtrArray *open_pools(const scaling_t *scaling, int partition)
{
	const GPtrArray *list = scaling->pools->of[partition];
	GPtrArray *open = g_ptr_array_new();

	for (guint i = 0; i < list->len; i++)
		if (!pool_at(list, i)->is_settled)
			g_ptr_array_add(open, pool_at(list, i));
	return open;
}

/*
 * In proportion to their sizes. Rounding the running sum keeps the total, and
 * rounding it down favours the later pools, which more partitions share.
 */
static void share_out(const GPtrArray *list, double cpus, uint32_t step)
{
	double total = pools_cpus(list), sum = 0, so_far = 0;

	for (guint i = 0; i < list->len; i++) {
		pool_t *pool = pool_at(list, i);
		double steps;

		sum += pool->size.cpus;
		steps = (total > 0 ? sum / total : 1) * cpus / step;
		pool->size.cpus = step * floor(steps + FITTING_ERROR) - so_far;
		pool->is_settled = true;
		so_far += pool->size.cpus;
	}
}

static void settle(scaling_t *scaling, int partition, uint32_t step)
{
	const GPtrArray *list = scaling->pools->of[partition];
	g_autoptr(GPtrArray) open = open_pools(scaling, partition);
	double rest = scaling->given[partition];

	for (guint i = 0; i < list->len; i++)
		if (pool_at(list, i)->is_settled)
			rest -= pool_at(list, i)->size.cpus;
	if (rest > 0 && !open->len)
		g_ptr_array_add(open, add_pool_to(scaling, partition));
	share_out(open, MAX(rest, 0), step);
}

static void raise_to(scaling_t *scaling, int partition, double cpus)
{
	g_autoptr(GPtrArray) open = open_pools(scaling, partition);
	double lack = cpus - pools_cpus(scaling->pools->of[partition]);

	if (lack <= 0)
		return;
	if (!open->len)
		g_ptr_array_add(open, add_pool_to(scaling, partition));
	pool_at(open, 0)->size.cpus += lack;
}

/* The smallest first, since it may lie within others; then those not given. */
static int next_partition(const scaling_t *scaling)
{
	uint32_t least = UINT32_MAX;
	int next = -1;

	for (int i = scaling->pools->partition_count - 1; i >= 0; i--) {
		uint32_t size = scaling->given[i] ?: UINT32_MAX;

		if (!scaling->is_done[i] && size <= least) {
			least = size;
			next = i;
		}
	}
	return next;
}

void pool_sizes_scale(pools_t *pools, const uint32_t *given,
		      const double *peaks, uint32_t step)
{
	scaling_t scaling = { .pools = pools, .given = given };

	fit_proportions(pools, given);
	for (int i; (i = next_partition(&scaling)) >= 0;) {
		if (given[i])
			settle(&scaling, i, step);
		else
			raise_to(&scaling, i, peaks[i]);
		scaling.is_done[i] = true;
	}
	pools_sort(pools);
}

/* What would have to be made up for a job to run in a pool, the least first. */
typedef enum {
	LACKS_NOTHING,
	LACKS_MEMORY_OR_TYPE,
	LACKS_GPUS,
	LACKS_CPUS
} lack_t;

static lack_t lack_of(const pool_t *pool, const trace_needs_t *needs)
{
	if (!pool->size.cpus)
		return LACKS_CPUS;
	if (needs->gpus && !pool->size.gpus)
		return LACKS_GPUS;
	if ((pool->size.memory &&
	     pool->size.memory < memory_on_a_node(needs)) ||
	    (needs->gpu_type &&
	     !g_hash_table_contains(pool->gpu_types, needs->gpu_type)))
		return LACKS_MEMORY_OR_TYPE;
	return LACKS_NOTHING;
}

static void make_up(pool_t *pool, const trace_needs_t *needs)
{
	if (pool->size.memory)
		pool->size.memory =
			MAX(pool->size.memory, memory_on_a_node(needs));
	if (needs->gpus)
		pool->size.gpus = MAX(pool->size.gpus, 1);
	if (needs->gpu_type)
		g_hash_table_add(pool->gpu_types, (char *) needs->gpu_type);
}

static void fit_job(const GPtrArray *list, double cpus,
		    const trace_needs_t *needs)
{
	resources_t room = { 0 };
	pool_t *last = NULL;

	for (lack_t lack = LACKS_NOTHING; lack < LACKS_CPUS; lack++) {
		for (guint i = 0; i < list->len; i++) {
			if (lack_of(pool_at(list, i), needs) != lack)
				continue;
			if (room.cpus >= cpus &&
			    (lack || room.gpus >= needs->gpus))
				break;
			last = pool_at(list, i);
			make_up(last, needs);
			room = resources_add(room, last->size);
		}
	}
	if (last && room.gpus < needs->gpus)
		last->size.gpus += needs->gpus - room.gpus;
}

void pool_sizes_fit_jobs(pools_t *pools, const trace_t *trace)
{
	double cpus[TRACE_MAX_PARTITIONS] = { 0 };

	for (int i = 0; i < pools->partition_count; i++)
		cpus[i] = pools_cpus(pools->of[i]);
	for (size_t i = 0; i < trace->jobs->len; i++) {
		const trace_job_t *job =
			&g_array_index(trace->jobs, trace_job_t, i);

		if (job->needs && job->cpus <= cpus[job->home])
			fit_job(pools->of[job->home], job->cpus,
				trace_needs(trace, job));
	}
}
