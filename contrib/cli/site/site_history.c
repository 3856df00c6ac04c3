#include "contrib/cli/site/site_history.h"

#include "contrib/cli/site/history_access.h"
#include "contrib/cli/site/history_notes.h"
#include "contrib/cli/site/peak_use.h"
#include "contrib/cli/site/pool_sizes.h"
#include "contrib/cli/site/shared_nodes.h"

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
	while (a) {
		uint32_t rest = b % a;

		b = a;
		a = rest;
	}
	return b;
}

/* The most CPUs of which all jobs and all given sizes are multiples. */
static uint32_t step_of(const trace_t *trace, const GArray *given)
{
	uint32_t step = 0;

	for (guint i = 0; i < given->len; i++)
		step = common_divisor(step, g_array_index(given, uint32_t, i));
	for (size_t i = 0; i < trace->jobs->len && step != 1; i++)
		step = common_divisor(
			step, g_array_index(trace->jobs, trace_job_t, i).cpus);
	return MAX(step, 1);
}

static void add_pool(site_t *site, const pool_t *pool, uint32_t grain,
		     int pool_count)
{
	node_kind_t kind = { .size = pool->size,
			     .gpu_types = sorted_words(pool->gpu_types),
			     .has_unknown_features = true };

	for (int node = site_add_pool(site, kind, grain, pool_count);
	     node < (int) site->nodes->len; node++)
		for (guint i = 0; i < pool->partitions->len; i++)
			site_join(site, pool_partition(pool, i), node);
}

static void add_pools(site_t *site, const GPtrArray *pools, uint32_t step)
{
	uint32_t grain = step;

	for (guint i = 0; i < pools->len; i++)
		grain = common_divisor(grain, pool_at(pools, i)->size.cpus);
	for (guint i = 0; i < pools->len; i++)
		if (pool_at(pools, i)->size.cpus > 0)
			add_pool(site, pool_at(pools, i), grain,
				 (int) pools->len);
}

static site_t *site_with_partitions(const sizes_t *sizes)
{
	site_t *site = site_new();

	for (guint i = 0; i < sizes->names->len; i++) {
		int index = site_add_partition(site, sizes->names->pdata[i]);

		site_partition(site, index)->source =
			sizes->sources->pdata[i] ?: "peak use";
	}
	return site;
}

site_t *site_infer(const trace_t *trace, const sizes_t *sizes)
{
	int count = (int) sizes->names->len;
	const uint32_t *given = (uint32_t *) sizes->cpus->data;
	uint32_t step = step_of(trace, sizes->cpus);
	bool is_widened[TRACE_MAX_PARTITIONS] = { false };
	double peaks[TRACE_MAX_PARTITIONS] = { 0 };
	site_t *site = site_with_partitions(sizes);
	g_autoptr(node_use_t) use = node_use_read(trace, count);
	g_autoptr(pools_t) pools = pools_new(count);
	g_autoptr(GPtrArray) pool_of =
		shared_nodes_group(use, pools, is_widened);

	peak_use_measure(trace, use, pool_of, given, pools, peaks);
	pool_sizes_scale(pools, given, peaks, step);
	pool_sizes_fit_jobs(pools, trace);
	add_pools(site, pools->all, step);
	history_access_infer(site, trace);
	history_notes_add(
		&(inference_t){ site, use, pools, given, is_widened });
	return site;
}
