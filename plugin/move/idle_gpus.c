#include "plugin/move/idle_gpus.h"

#include "plugin/scan/partition_options.h"

/* The highest default of the partitions that have the node, or else a share. */
static double part_of_each(const attempt_t *attempt, int node, uint16_t type,
			   double of_node)
{
	double gpus = attempt->layout->table.nodes[node].size.gpus;
	uint64_t highest = 0;

	array_each (index, attempt->receiver->overlaps) {
		const partition_t *other = &attempt->layout->partitions[*index];

		if (bit_test(other->bitmap, node))
			highest =
				MAX(highest,
				    partition_gpu_default(other->record, type));
	}
	return highest ? fmin(highest, of_node) : floor(of_node / gpus);
}

/* Where the GPUs are short already, a guest may take the part of its own. */
static double spare(double free, double each, double idle, double taken)
{
	return fmin(free, fmax(free - each * idle, 0) + each * taken);
}

/* Shards and MPS are parts of GPUs: those in use, and those of the guest. */
static void count_shared(const attempt_t *attempt, int node, double *idle,
			 double *taken)
{
	double gpus = attempt->layout->table.nodes[node].size.gpus;
	gres_state_t *present, *wanted;

	list_each (present, node_record_table_ptr[node]->gres_list) {
		const gres_node_state_t *state = present->gres_data;

		if (!gres_id_shared(present->config_flags) ||
		    !state->gres_cnt_avail)
			continue;
		*idle -= gpus * state->gres_cnt_alloc / state->gres_cnt_avail;
		list_each (wanted, attempt->job->gres_list_req) {
			const gres_job_state_t *request = wanted->gres_data;

			if (wanted->plugin_id == present->plugin_id)
				*taken += gpus *
					  MAX(request->gres_per_node,
					      request->gres_per_job) /
					  state->gres_cnt_avail;
		}
	}
}

/* Whether other users could not join it on a node, as they could without it. */
static bool keeps_others_off(const attempt_t *attempt)
{
	return (attempt->job->details->whole_node & ~WHOLE_NODE_REQUIRED) &&
	       !(attempt->receiver->record->flags & PART_FLAG_EXCLUSIVE_USER);
}

resources_t idle_gpus_leave(const attempt_t *attempt, int node, double gpus)
{
	const node_t *record = &attempt->layout->table.nodes[node];
	resources_t free = node_free(record);
	double idle = free.gpus;

	if (idle > gpus)
		count_shared(attempt, node, &idle, &gpus);
	if (idle <= gpus || has_bit(attempt->preemptible, node))
		return free;
	if (keeps_others_off(attempt) && !record->kept)
		return (resources_t){ 0 };
	free.cpus = spare(free.cpus,
			  part_of_each(attempt, node, JOB_DEF_CPU_PER_GPU,
				       record->size.cpus),
			  idle, gpus);
	free.memory = spare(free.memory,
			    part_of_each(attempt, node, JOB_DEF_MEM_PER_GPU,
					 record->size.memory),
			    idle, gpus);
	return free;
}

bool idle_gpus_are_spared(attempt_t *attempt, const allocation_t *allocation)
{
	array_each (portion, allocation->portions) {
		const node_t *node =
			&attempt->layout->table.nodes[portion->node];

		if (node_free(node).gpus > portion->amount.gpus &&
		    !resources_fit(portion->amount,
				   idle_gpus_leave(attempt, portion->node,
						   portion->amount.gpus)))
			return attempt_refuse(attempt, REASON_IDLE_GPUS, NULL);
	}
	return true;
}
