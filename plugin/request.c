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
		cpus_each = layout_gpu_default(partition, JOB_DEF_CPU_PER_GPU);
	if (memory_each <= 0 && !(job->bit_flags & JOB_MEM_SET))
		memory_each =
			layout_gpu_default(partition, JOB_DEF_MEM_PER_GPU);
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
	double factor = fmax((double) partition->least_threads / usable, 1);

	request->spares_threads = usable < NO_VAL16;
	request->total.cpus *= factor;
	request->per_node.cpus *= factor;
	return factor;
}

static void round_up_cpus(request_t *request, const partition_t *partition)
{
	double step = fmax(request->whole_nodes ? partition->smallest.cpus
						: partition->least_threads,
			   1);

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

	if (!job->qos_ptr || !(job->qos_ptr->flags & QOS_FLAG_PART_MAX_NODE))
		request.max_nodes =
			MIN(request.max_nodes, MAX(partition->record->max_nodes,
						   request.min_nodes));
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

request_t request_of_waiter(const layout_t *layout, const job_record_t *job,
			    const partition_t *partition)
{
	request_t request = request_of(layout, job, partition);

	if (job->time_min && job->time_min != NO_VAL)
		request.limit =
			earlier(request.limit, (time_t) job->time_min * 60);
	return request;
}

static uint64_t hash_of(const uint64_t *numbers, size_t number_count,
			const char *const *texts, size_t text_count)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < number_count; i++)
		hash = hash_mix(hash, numbers[i]);
	for (size_t i = 0; i < text_count; i++)
		if (texts[i])
			hash = hash_mix(hash + i, predictor_hash(texts[i]));
	return hash;
}

uint64_t request_size(const job_record_t *job)
{
	const job_details_t *details = job->details;
	const multi_core_data_t *cores =
		details->mc_ptr ? details->mc_ptr : &(multi_core_data_t){ 0 };
	const uint64_t numbers[] = {
		(uint64_t) details->min_cpus << 32 | details->pn_min_cpus,
		(uint64_t) details->orig_min_cpus << 32 |
			details->orig_pn_min_cpus,
		(uint64_t) details->min_nodes << 32 | details->max_nodes,
		(uint64_t) details->num_tasks << 32 | details->pn_min_tmp_disk,
		(uint64_t) details->orig_cpus_per_task << 48 |
			(uint64_t) details->cpus_per_task << 32 |
			(uint64_t) details->ntasks_per_node << 16 |
			details->contiguous << 8 | details->whole_node,
		details->pn_min_memory,
		details->orig_pn_min_memory,
		job->bit_flags & (JOB_MEM_SET | JOB_CPUS_SET | SPREAD_JOB |
				  USE_MIN_NODES | GRES_ENFORCE_BIND),
		(uint64_t) details->task_dist << 32 |
			(uint64_t) details->core_spec << 16 |
			details->share_res << 8 | details->overcommit,
		(uint64_t) cores->threads_per_core << 48 |
			(uint64_t) cores->ntasks_per_core << 32 |
			(uint64_t) cores->cores_per_socket << 16 |
			cores->sockets_per_node,
		(uint64_t) cores->ntasks_per_socket << 16 |
			details->ntasks_per_tres,
	};
	const char *const texts[] = {
		details->features,  details->req_nodes,	  details->exc_nodes,
		job->licenses,	    job->tres_per_job,	  job->tres_per_node,
		job->tres_per_task, job->tres_per_socket, job->cpus_per_tres,
		job->mem_per_tres,  COMPAT_EXTRA(job),
	};

	return hash_of(numbers, ARRAY_SIZE(numbers), texts, ARRAY_SIZE(texts));
}

uint64_t request_shape(const job_record_t *job)
{
	const uint64_t numbers[] = {
		request_size(job),
		(uint64_t) job->user_id << 32 | job->assoc_id,
		(uint64_t) job->qos_id << 32 | job->time_limit,
		job->deadline,
		(uint64_t) job->req_switch << 32 | request_can_requeue(job),
	};
	const char *const texts[] = { job->assoc_id ? NULL : job->account,
				      job->alloc_node, job->mcs_label };

	return hash_of(numbers, ARRAY_SIZE(numbers), texts, ARRAY_SIZE(texts));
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

static bool has_all_gres(const job_record_t *job, const node_record_t *node)
{
	gres_state_t *wanted;

	list_each (wanted, job->gres_list_req)
		if (!has_gres(node, wanted))
			return false;
	return true;
}

/* Slurm's filters go by the list in use, which may be a mere preference. */
static bool filter(job_record_t *job, bitstr_t *nodes, features_t features)
{
	bool has_alternatives = false;
	job_details_t *details = job->details;
	list_t *in_use = details->feature_list_use;
	uint64_t memory = details->pn_min_memory;
	int status;

	details->feature_list_use = details->feature_list;
	details->pn_min_memory = 0; /* it may be another partition's default */
	status = job_req_node_filter(job, nodes, true);
	if (!status && features == FEATURES_ACTIVE && details->feature_list)
		status = valid_feature_counts(job, true, nodes,
					      &has_alternatives);
	details->pn_min_memory = memory;
	details->feature_list_use = in_use;
	return status == SLURM_SUCCESS;
}

static bitstr_t *filtered_nodes(job_record_t *job, const partition_t *partition,
				features_t features)
{
	bitstr_t *nodes = bit_copy(partition->bitmap);

	if (job->details->exc_node_bitmap)
		bit_and_not(nodes, job->details->exc_node_bitmap);
	if (!filter(job, nodes, features))
		FREE_NULL_BITMAP(nodes);
	return nodes;
}

bitstr_t *request_considered_nodes(job_record_t *job,
				   const partition_t *partition)
{
	return filtered_nodes(job, partition, FEATURES_ANY);
}

bitstr_t *request_suited_nodes(job_record_t *job, const partition_t *partition,
			       features_t features)
{
	bitstr_t *nodes = filtered_nodes(job, partition, features);
	bitstr_t *required = job->details->req_node_bitmap;

	if (!nodes)
		return NULL;
	bitmap_each (n, nodes)
		if (!has_all_gres(job, node_record_table_ptr[n]) ||
		    !compat_meets_extra(job, node_record_table_ptr[n]))
			bit_clear(nodes, n);
	if (required && !bit_super_set(required, nodes))
		FREE_NULL_BITMAP(nodes);
	return nodes;
}

static bool is_enough(const layout_t *layout, const request_t *request,
		      bitstr_t *nodes)
{
	tally_t tally = { 0 };

	bitmap_each (n, nodes)
		tally_add(&tally, request_share(request, &layout->nodes[n],
						layout->nodes[n].size));
	return request_met(request, &tally);
}

bitstr_t *request_wanted_nodes(const layout_t *layout, job_record_t *job,
			       const request_t *request,
			       const partition_t *partition)
{
	bitstr_t *nodes = request_suited_nodes(job, partition, FEATURES_ANY);
	bitstr_t *required = job->details->req_node_bitmap;

	if (!nodes)
		return NULL;
	if (required && is_enough(layout, request, required))
		bit_and(nodes, required);
	bitmap_each (n, nodes)
		if (request_share(request, &layout->nodes[n],
				  layout->nodes[n].size)
			    .cpus <= 0)
			bit_clear(nodes, n);
	return nodes;
}

bitstr_t *request_alternatives(const job_record_t *job)
{
	job_feature_t *feature;
	bitstr_t *nodes = NULL;
	bool follows = false;

	list_each (feature, job->details->feature_list) {
		bool leads = feature->op_code == FEATURE_OP_MOR;

		if ((leads || follows) && feature->node_bitmap_active) {
			if (!nodes)
				nodes = bit_alloc(node_record_count);
			bit_or(nodes, feature->node_bitmap_active);
		}
		follows = leads;
	}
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
		double core = node->threads;

		free.cpus =
			core * ceil((free.cpus -
				     fmod(free.cpus, request->cpus_per_task)) /
				    core);
	}
	return free.cpus > 0 ? free : nothing;
}
