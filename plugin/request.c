#include "plugin/request.h"

#include "model/predictor.h"

static uint32_t or_one(uint32_t value)
{
	return value && value != NO_VAL && value != NO_VAL16 ? value : 1;
}

uint32_t request_minutes(const job_record_t *job,
			 const part_record_t *partition)
{
	if (job->time_limit != NO_VAL)
		return job->time_limit;
	return partition->default_time == NO_VAL ? partition->max_time
						 : partition->default_time;
}

static uint64_t find_default(list_t *defaults, uint16_t type)
{
	job_defaults_t *entry;

	list_each (entry, defaults)
		if (entry->type == type)
			return entry->value;
	return 0;
}

/* A partition's JOB_DEF_CPU_PER_GPU or JOB_DEF_MEM_PER_GPU, or 0. */
static uint64_t gpu_default(const part_record_t *partition, uint16_t type)
{
	uint64_t own = find_default(partition->job_defaults_list, type);

	return own ? own : find_default(slurm_conf.job_defaults_list, type);
}

static void read_cpus(request_t *request, const job_details_t *details)
{
	uint32_t on_each = or_one(details->pn_min_cpus);

	request->cpus_per_task = or_one(details->cpus_per_task);
	if (!details->overcommit)
		on_each = MAX(on_each, or_one(details->ntasks_per_node) *
					       request->cpus_per_task);
	request->per_node.cpus = on_each;
	request->total.cpus = fmax(or_one(details->min_cpus),
				   (double) on_each * request->min_nodes);
}

static void add_gpus(request_t *request, const gres_job_state_t *gpus,
		     const job_record_t *job)
{
	uint64_t on_each =
		gpus->gres_per_node
			? gpus->gres_per_node
			: MAX(MAX(gpus->gres_per_socket, gpus->gres_per_task),
			      1);
	uint64_t total =
		MAX(gpus->gres_per_job,
		    gpus->gres_per_task * or_one(job->details->num_tasks));

	request->per_node.gpus += on_each;
	request->total.gpus += MAX(total, on_each * request->min_nodes);
}

/* CPUs and memory may be given per GPU, by the job or by the partition. */
static void read_gpus(request_t *request, const layout_t *layout,
		      const job_record_t *job, const part_record_t *partition)
{
	double cpus_each = 0, memory_each = 0;
	gres_state_t *gres;

	list_each (gres, job->gres_list_req) {
		const gres_job_state_t *state = gres->gres_data;

		if (gres->plugin_id != layout->gpu_id)
			continue;
		add_gpus(request, state, job);
		cpus_each = fmax(cpus_each, state->cpus_per_gres);
		memory_each = fmax(memory_each, state->mem_per_gres);
	}
	if (request->total.gpus <= 0)
		return;
	if (cpus_each <= 0 && !(job->bit_flags & JOB_CPUS_SET))
		cpus_each = gpu_default(partition, JOB_DEF_CPU_PER_GPU);
	if (memory_each <= 0 && !(job->bit_flags & JOB_MEM_SET))
		memory_each = gpu_default(partition, JOB_DEF_MEM_PER_GPU);
	request->per_node.cpus = fmax(request->per_node.cpus,
				      cpus_each * request->per_node.gpus);
	request->total.cpus =
		fmax(request->total.cpus, cpus_each * request->total.gpus);
	request->per_node.memory = memory_each * request->per_node.gpus;
	request->total.memory = memory_each * request->total.gpus;
}

static void read_memory(request_t *request, uint64_t memory, double idle_factor,
			const partition_t *partition)
{
	if (memory == MEM_PER_CPU)
		memory = 0;
	if (memory & MEM_PER_CPU) {
		request->memory_per_cpu = (memory & ~MEM_PER_CPU) / idle_factor;
		request->per_node.memory =
			request->memory_per_cpu * request->per_node.cpus;
		request->total.memory =
			request->memory_per_cpu * request->total.cpus;
		return;
	}
	request->whole_memory = !memory;
	request->per_node.memory =
		memory ? (double) memory : partition->smallest.memory;
	request->total.memory = request->per_node.memory * request->min_nodes;
}

/* How many of a core's threads the job may use, at most. */
static uint32_t usable_threads(const job_record_t *job,
			       const part_record_t *partition)
{
	const multi_core_data_t *layout = job->details->mc_ptr;
	uint32_t type = partition->cr_type | slurm_conf.select_type_param;
	uint32_t tasks = type & CR_ONE_TASK_PER_CORE ? 1 : NO_VAL16;
	uint32_t threads = NO_VAL16;

	if (layout && layout->ntasks_per_core &&
	    layout->ntasks_per_core < NO_VAL16)
		tasks = layout->ntasks_per_core;
	if (layout && layout->threads_per_core)
		threads = layout->threads_per_core;
	return MIN(MIN(threads, NO_VAL16),
		   tasks * or_one(job->details->cpus_per_task));
}

/* The threads that it leaves idle are still its own. Returns the factor. */
static double add_idle_threads(request_t *request, uint32_t usable,
			       const partition_t *partition)
{
	double factor =
		fmax((double) partition->least_unit[UNIT_CORE] / usable, 1);

	request->spares_threads = usable < NO_VAL16;
	request->total.cpus *= factor;
	request->per_node.cpus *= factor;
	return factor;
}

static void round_up_cpus(request_t *request, const partition_t *partition)
{
	unit_t unit = request->whole_nodes ? UNIT_NODE : UNIT_CORE;
	double step = MAX(partition->least_unit[unit], 1);

	request->total.cpus = step * fmax(ceil(request->total.cpus / step),
					  request->min_nodes);
}

request_t request_of(const layout_t *layout, const job_record_t *job,
		     const partition_t *partition)
{
	const job_details_t *details = job->details;
	uint32_t minutes = request_minutes(job, partition->record);
	request_t request = {
		.min_nodes = or_one(details->min_nodes),
		.max_nodes = details->max_nodes && details->max_nodes != NO_VAL
				     ? details->max_nodes
				     : INFINITE,
		.limit = minutes == INFINITE ? NEVER : (time_t) minutes * 60,
		.whole_nodes = compat_wants_whole_nodes(job) ||
			       layout->gives_whole_nodes ||
			       !partition->record->max_share,
	};

	double idle_factor;

	read_cpus(&request, details);
	read_gpus(&request, layout, job, partition->record);
	if (request.max_nodes == 1)
		request.per_node = request.total;
	idle_factor = add_idle_threads(
		&request, usable_threads(job, partition->record), partition);
	round_up_cpus(&request, partition);
	if (request.total.memory <= 0)
		read_memory(&request, details->pn_min_memory, idle_factor,
			    partition);
	if (!layout->schedules_memory) {
		request.total.memory = request.per_node.memory =
			request.memory_per_cpu = 0;
		/* Sharing nodes and naming no memory, it was given none. */
		request.whole_memory &=
			request.whole_nodes || (job->bit_flags & JOB_MEM_SET);
	}
	return request;
}

uint64_t request_shape(const job_record_t *job)
{
	const job_details_t *details = job->details;
	const multi_core_data_t *cores =
		details->mc_ptr ? details->mc_ptr : &(multi_core_data_t){ 0 };
	const uint64_t numbers[] = {
		(uint64_t) job->user_id << 32 | job->assoc_id,
		(uint64_t) job->qos_id << 32 | job->time_limit,
		(uint64_t) details->min_cpus << 32 | details->pn_min_cpus,
		(uint64_t) details->min_nodes << 32 | details->max_nodes,
		(uint64_t) details->num_tasks << 32 | details->pn_min_tmp_disk,
		(uint64_t) details->cpus_per_task << 32 |
			(uint64_t) details->ntasks_per_node << 16 |
			details->contiguous << 8 | details->whole_node,
		details->pn_min_memory,
		job->bit_flags & (JOB_MEM_SET | JOB_CPUS_SET),
		job->deadline,
		(uint64_t) job->req_switch << 32 |
			(uint64_t) details->core_spec << 8 |
			details->overcommit,
		(uint64_t) cores->threads_per_core << 48 |
			(uint64_t) cores->ntasks_per_core << 32 |
			(uint64_t) cores->cores_per_socket << 16 |
			cores->sockets_per_node,
	};
	const char *const texts[] = {
		details->features,
		details->req_nodes,
		details->exc_nodes,
		job->licenses,
		job->tres_per_job,
		job->tres_per_node,
		job->tres_per_task,
		job->tres_per_socket,
		job->cpus_per_tres,
		job->mem_per_tres,
		job->assoc_id ? NULL : job->account,
		job->alloc_node,
		job->mcs_label,
		COMPAT_EXTRA(job),
	};
	uint64_t shape = 0;

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		shape = hash_mix(shape, numbers[i]);
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		if (texts[i])
			shape = hash_mix(shape + i, predictor_hash(texts[i]));
	return shape;
}

static bool has_gres(const node_record_t *node, const gres_state_t *wanted)
{
	const gres_job_state_t *request = wanted->gres_data;
	gres_state_t *gres;

	list_each (gres, node->gres_list) {
		const gres_node_state_t *state = gres->gres_data;
		uint64_t count = request->type_name ? 0 : state->gres_cnt_avail;

		if (gres->plugin_id != wanted->plugin_id)
			continue;
		for (int i = 0; request->type_name && i < state->type_cnt; i++)
			if (state->type_id[i] == request->type_id)
				count += state->type_cnt_avail[i];
		return count >= MAX(request->gres_per_node, 1);
	}
	return false;
}

static void drop_lacking_gres(const job_record_t *job,
			      const partition_t *partition, bitstr_t *nodes)
{
	gres_state_t *wanted;

	list_each (wanted, job->gres_list_req)
		array_each (n, partition->nodes)
			if (!node_record_table_ptr[*n] ||
			    !has_gres(node_record_table_ptr[*n], wanted))
				bit_clear(nodes, *n);
}

bitstr_t *request_suited_nodes(job_record_t *job, const partition_t *partition)
{
	job_details_t *details = job->details;
	bitstr_t *nodes = bit_copy(partition->bitmap);
	list_t *in_use = details->feature_list_use;
	bool has_alternatives = false;
	int status = SLURM_SUCCESS;

	if (details->exc_node_bitmap)
		bit_and_not(nodes, details->exc_node_bitmap);
	drop_lacking_gres(job, partition, nodes);
	/* Active features only: no node is rebooted for a guest. */
	if (details->feature_list) {
		details->feature_list_use = details->feature_list;
		status = valid_feature_counts(job, true, nodes,
					      &has_alternatives);
		details->feature_list_use = in_use;
	}
	if (status != SLURM_SUCCESS ||
	    (details->req_node_bitmap &&
	     !bit_super_set(details->req_node_bitmap, nodes)))
		FREE_NULL_BITMAP(nodes);
	return nodes;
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
		double core = node->unit_cpus[UNIT_CORE];

		free.cpus =
			core * ceil((free.cpus -
				     fmod(free.cpus, request->cpus_per_task)) /
				    core);
	}
	return free.cpus > 0 ? free : nothing;
}
