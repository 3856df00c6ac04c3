#include "plugin/scan/job_request.h"

#include "model/predictor.h"
#include "plugin/scan/partition_options.h"

uint32_t job_minutes(const job_record_t *job, const part_record_t *partition)
{
	if (job->time_limit != NO_VAL)
		return job->time_limit;
	return default_minutes(partition->default_time, partition->max_time);
}

/* Slurm has several ways to say that a count was not given. */
#define GIVEN(count)                                                           \
	((count) >= (sizeof(count) == sizeof(uint16_t) ? NO_VAL16 : NO_VAL)    \
		 ? 0                                                           \
		 : (count))

/* CPUs and memory may be given per GPU, by the job or by the partition. */
static void read_gpus(job_options_t *options, const layout_t *layout,
		      const job_record_t *job, const part_record_t *partition)
{
	gres_state_t *gres;

	list_each (gres, job->gres_list_req) {
		const gres_job_state_t *state = gres->gres_data;

		if (gres->plugin_id != layout->gpu_id)
			continue;
		job_options_add_gpus(options,
				     (gpu_options_t){ state->gres_per_job,
						      state->gres_per_node,
						      state->gres_per_socket,
						      state->gres_per_task });
		options->cpus_per_gpu =
			fmax(options->cpus_per_gpu, state->cpus_per_gres);
		options->memory_per_gpu =
			fmax(options->memory_per_gpu, state->mem_per_gres);
	}
	if (options->gpus <= 0)
		return;
	if (options->cpus_per_gpu <= 0 && !(job->bit_flags & JOB_CPUS_SET))
		options->cpus_per_gpu =
			partition_gpu_default(partition, JOB_DEF_CPU_PER_GPU);
	if (options->memory_per_gpu <= 0 && !options->names_memory)
		options->memory_per_gpu =
			partition_gpu_default(partition, JOB_DEF_MEM_PER_GPU);
}

static void read_cores(job_options_t *options, const multi_core_data_t *cores,
		       const part_record_t *partition)
{
	uint32_t type = partition->cr_type | slurm_conf.select_type_param;

	if (cores) {
		options->tasks_per_core = GIVEN(cores->ntasks_per_core);
		options->threads_per_core = GIVEN(cores->threads_per_core);
	}
	if (!options->tasks_per_core && (type & CR_ONE_TASK_PER_CORE))
		options->tasks_per_core = 1;
}

static job_options_t options_of(const layout_t *layout, const job_record_t *job,
				const part_record_t *partition)
{
	const job_details_t *details = job->details;
	bool is_per_cpu = details->pn_min_memory & MEM_PER_CPU;
	uint64_t memory = details->pn_min_memory & ~MEM_PER_CPU;
	job_options_t options = {
		.cpus = GIVEN(details->min_cpus),
		.cpus_per_node = details->pn_min_cpus == NO_VAL16
					 ? 0
					 : GIVEN(details->pn_min_cpus),
		.cpus_per_task = GIVEN(details->cpus_per_task),
		.tasks = GIVEN(details->num_tasks),
		.tasks_per_node = GIVEN(details->ntasks_per_node),
		.min_nodes = GIVEN(details->min_nodes),
		.max_nodes = GIVEN(details->max_nodes),
		.memory_per_cpu = is_per_cpu ? memory : 0,
		.memory_per_node = is_per_cpu ? 0 : memory,
		.limit = limit_in_seconds(job_minutes(job, partition)),
		.names_memory = job->bit_flags & JOB_MEM_SET,
		.overcommits = details->overcommit,
		.whole_nodes = compat_wants_whole_nodes(job),
	};

	read_cores(&options, details->mc_ptr, partition);
	read_gpus(&options, layout, job, partition);
	return options;
}

request_t job_request(const layout_t *layout, const job_record_t *job,
		      const partition_t *partition)
{
	job_options_t options = options_of(layout, job, partition->record);
	bool any_nodes =
		job->qos_ptr && (job->qos_ptr->flags & QOS_FLAG_PART_MAX_NODE);
	partition_terms_t terms = {
		.smallest = partition->smallest,
		.least_threads = partition->least_threads,
		.max_nodes = any_nodes ? ANY_NODE_COUNT
				       : partition->record->max_nodes,
		.whole_nodes = layout->gives_whole_nodes ||
			       !partition->record->max_share,
		.schedules_memory = layout->schedules_memory,
	};

	return request_of(&options, &terms);
}

request_t job_least_request(const layout_t *layout, const job_record_t *job,
			    const partition_t *partition)
{
	request_t request = job_request(layout, job, partition);

	if (GIVEN(job->time_min))
		request.limit =
			earlier(request.limit, limit_in_seconds(job->time_min));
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

uint64_t job_size_key(const job_record_t *job)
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

uint64_t job_shape_key(const job_record_t *job)
{
	const uint64_t numbers[] = {
		job_size_key(job),
		(uint64_t) job->user_id << 32 | job->assoc_id,
		(uint64_t) job->qos_id << 32 | job->time_limit,
		job->deadline,
		(uint64_t) job->req_switch << 32 | job_can_requeue(job),
	};
	const char *const texts[] = { job->assoc_id ? NULL : job->account,
				      job->alloc_node, job->mcs_label,
				      job->part_ptr_list ? job->partition
							 : NULL };

	return hash_of(numbers, ARRAY_SIZE(numbers), texts, ARRAY_SIZE(texts));
}
