#include "plugin/move/allocation.h"

#include "plugin/move/gres_count.h"
#include "plugin/move/job_record.h"
#include "plugin/move/record_audit.h"
#include "plugin/scan/partition_options.h"

/* Slurm's flag, in a node's weight, for one that must be powered up. */
#define WEIGHT_ASLEEP ((uint64_t) 1 << 40)

typedef struct {
	uint32_t least, most, wanted;
} node_counts_t;

/* select_nodes() does this before it turns to the select plugin. */
static bool prepare(const layout_t *layout, job_record_t *job,
		    node_counts_t *counts)
{
	uint16_t share = job->part_ptr->max_share;

	if (oversubscribe_is_forced(share))
		job->details->share_res = 1;
	else if (!share || compat_wants_whole_nodes(job) ||
		 (layout->gives_whole_nodes &&
		  (share == 1 || job->details->share_res != 1)))
		record_want_whole_nodes(job);
	return get_node_cnts(job, job->qos_ptr ? job->qos_ptr->flags : 0,
			     job->part_ptr, &counts->least, &counts->wanted,
			     &counts->most) == SLURM_SUCCESS;
}

/* The weights in the nodes' records are left over from some other selection. */
static bool select_by_weight(const layout_t *layout, job_record_t *job,
			     bitstr_t *nodes, node_counts_t counts)
{
	typedef struct {
		node_record_t *node;
		uint64_t weight;
	} leftover_t;
	ARRAY(leftover_t) leftovers = { 0 };
	int status;

	bitmap_each (n, nodes) {
		node_record_t *node = node_record_table_ptr[n];

		*array_push(leftovers) =
			(leftover_t){ node, node->sched_weight };
		node->sched_weight =
			(uint64_t) node->weight << 8 | 0xff |
			(layout->table.nodes[n].asleep ? WEIGHT_ASLEEP : 0);
	}
	status = compat_select_test(job, nodes, counts.least, counts.most,
				    counts.wanted, SELECT_MODE_RUN_NOW, NULL);
	array_each (leftover, leftovers)
		leftover->node->sched_weight = leftover->weight;
	xfree(leftovers.items);
	return status == SLURM_SUCCESS && job->job_resrcs;
}

/* The select plugin leaves counts such as "big*2" to its caller. */
static void require_counted_features(job_record_t *job, bitstr_t *nodes)
{
	bitstr_t **required = &job->details->req_node_bitmap;
	job_feature_t *feature;

	list_each (feature, job->details->feature_list_use) {
		int missing = feature->count;

		if (!missing || !feature->node_bitmap_active)
			continue;
		if (!*required)
			*required = bit_alloc(bit_size(nodes));
		missing -= bit_overlap(*required, feature->node_bitmap_active);
		bitmap_each (n, nodes) {
			if (missing > 0 && !bit_test(*required, n) &&
			    bit_test(feature->node_bitmap_active, n)) {
				bit_set(*required, n);
				missing--;
			}
		}
	}
}

static double memory_per_gpu(const layout_t *layout, const job_record_t *job)
{
	const gres_job_state_t *gpus = gres_first_gpus(layout, job);

	if (!gpus || (job->bit_flags & JOB_MEM_SET) ||
	    layout->gives_whole_nodes)
		return 0;
	return gpus->mem_per_gres ? gpus->mem_per_gres : gpus->def_mem_per_gres;
}

static double memory_of_nodes(const layout_t *layout, bitstr_t *nodes)
{
	double memory = 0;

	bitmap_each (n, nodes)
		memory += layout->table.nodes[n].memory;
	return memory;
}

/* The select plugin hands out memory only for a start that could happen now. */
static double memory_asked(const layout_t *layout, const job_record_t *job,
			   const allocation_t *allocation)
{
	const multi_core_data_t *cores = job->details->mc_ptr;
	uint32_t type = job->part_ptr->cr_type | slurm_conf.select_type_param;
	uint64_t asked = job->details->pn_min_memory & ~MEM_PER_CPU;
	double cpus = allocation->cpus;

	if (memory_per_gpu(layout, job) > 0)
		return memory_per_gpu(layout, job) * allocation->gpus;
	if (!asked)
		return memory_of_nodes(layout, allocation->nodes);
	if (!(job->details->pn_min_memory & MEM_PER_CPU))
		return (double) asked * allocation->node_count;
	if ((type & (CR_CORE | CR_SOCKET)) && cores &&
	    cores->threads_per_core &&
	    cores->threads_per_core < allocation->threads)
		cpus = cpus / allocation->threads * cores->threads_per_core;
	return cpus * asked;
}

static void add_portion(const layout_t *layout, const job_record_t *job,
			allocation_t *allocation, int node, double gpus)
{
	resources_t amount =
		layout_held_on(layout, job, node, allocation->portions.count);

	amount.gpus = gpus;
	*array_push(allocation->portions) = (portion_t){ node, amount };
	allocation->held = resources_add(allocation->held, amount);
}

static void count_memory(const layout_t *layout, const job_record_t *job,
			 allocation_t *allocation)
{
	if (layout->schedules_memory)
		allocation->memory =
			job->job_resrcs ? allocation->held.memory
					: memory_asked(layout, job, allocation);
	else if (compat_wants_whole_nodes(job) &&
		 !(job->details->pn_min_memory & ~MEM_PER_CPU))
		allocation->memory = memory_of_nodes(layout, allocation->nodes);
	allocation->tres[TRES_ARRAY_MEM] =
		layout->schedules_memory ? allocation->memory : 0;
}

double allocation_bill(uint64_t *tres, const part_record_t *partition)
{
	return assoc_mgr_tres_weighted(tres, partition->billing_weights,
				       slurm_conf.priority_flags, true);
}

/* Takes over nodes. */
static void count(const layout_t *layout, const job_record_t *job,
		  bitstr_t *nodes, allocation_t *allocation)
{
	assoc_mgr_lock_t locks = { .tres = READ_LOCK };

	*allocation = (allocation_t){ .nodes = nodes,
				      .node_count = bit_set_count(nodes),
				      .cpus = job->total_cpus };
	assoc_mgr_lock(&locks);
	allocation->tres = gres_tres_without(job);
	bitmap_each (n, nodes) {
		double gpus = gres_count(layout, job, n, allocation->tres);

		allocation->gpus += gpus;
		allocation->threads = MAX(allocation->threads,
					  layout->table.nodes[n].threads);
		if (job->job_resrcs)
			add_portion(layout, job, allocation, n, gpus);
	}
	count_memory(layout, job, allocation);
	allocation->tres[TRES_ARRAY_CPU] = job->total_cpus;
	allocation->tres[TRES_ARRAY_NODE] = allocation->node_count;
	allocation->billing = allocation_bill(allocation->tres, job->part_ptr);
	allocation->tres[TRES_ARRAY_BILLING] = allocation->billing;
	assoc_mgr_unlock(&locks);
}

bool allocation_now(const layout_t *layout, job_record_t *job, bitstr_t *among,
		    uint32_t most_nodes, allocation_t *allocation)
{
	node_counts_t counts;
	bitstr_t *nodes;

	if (!prepare(layout, job, &counts) || counts.wanted > most_nodes ||
	    (job->details->req_node_bitmap &&
	     !bit_super_set(job->details->req_node_bitmap, among)))
		return false;
	counts.most = MIN(counts.most, most_nodes);
	nodes = bit_copy(among);
	require_counted_features(job, nodes);
	if (!select_by_weight(layout, job, nodes, counts)) {
		FREE_NULL_BITMAP(nodes);
		return false;
	}
	count(layout, job, nodes, allocation);
	if (layout->schedules_memory)
		audit_amount(job, "memory by its request",
			     memory_asked(layout, job, allocation),
			     allocation->memory);
	return true;
}

bool allocation_when_free(const layout_t *layout, job_record_t *job,
			  bitstr_t *among, allocation_t *allocation)
{
	list_t *licenses = job->license_list;
	bitstr_t *nodes = bit_copy(among);
	node_counts_t counts;
	bool fits = prepare(layout, job, &counts);

	/* Neither of these has a say in how much it gets. */
	job->license_list = NULL;
	job->req_switch = 0;
	fits = fits &&
	       !compat_select_test(job, nodes, counts.least, counts.most,
				   counts.wanted, SELECT_MODE_TEST_ONLY,
				   NULL) &&
	       !compat_select_test(job, nodes, counts.least, counts.most,
				   counts.wanted, SELECT_MODE_WILL_RUN, NULL);
	job->license_list = licenses;
	free_job_resources(&job->job_resrcs);
	if (!fits) {
		FREE_NULL_BITMAP(nodes);
		return false;
	}
	count(layout, job, nodes, allocation);
	allocation->held = (resources_t){ allocation->cpus,
					  allocation->tres[TRES_ARRAY_MEM],
					  allocation->gpus };
	return true;
}

time_t allocation_start(const layout_t *layout, job_record_t *job,
			bitstr_t *among, list_t *victims, bool now)
{
	bitstr_t *nodes = bit_copy(among);
	time_t start = NEVER;
	node_counts_t counts;
	saved_job_t saved;

	record_save(&saved, job);
	if (prepare(layout, job, &counts) &&
	    !compat_select_test(
		    job, nodes, counts.least, counts.most, counts.wanted,
		    now ? SELECT_MODE_RUN_NOW : SELECT_MODE_WILL_RUN, victims))
		start = later(now ? 0 : job->start_time, time(NULL));
	record_restore(job, &saved);
	FREE_NULL_BITMAP(nodes);
	return start;
}

void allocation_free(allocation_t *allocation)
{
	FREE_NULL_BITMAP(allocation->nodes);
	xfree(allocation->tres);
	xfree(allocation->portions.items);
	*allocation = (allocation_t){ 0 };
}
