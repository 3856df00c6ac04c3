#include "plugin/move/idle_gpus.h"

#include "model/gpu_room.h"
#include "plugin/scan/partition_options.h"

/* Among the partitions that have the node. */
static double highest_default(const attempt_t *attempt, int node, uint16_t type)
{
	uint64_t highest = 0;

	array_each (index, attempt->receiver->overlaps) {
		const partition_t *other = &attempt->layout->partitions[*index];

		if (bit_test(other->bitmap, node))
			highest =
				MAX(highest,
				    partition_gpu_default(other->record, type));
	}
	return highest;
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
	return room_beside_gpus(
		record,
		(gpu_defaults_t){
			highest_default(attempt, node, JOB_DEF_CPU_PER_GPU),
			highest_default(attempt, node, JOB_DEF_MEM_PER_GPU) },
		idle, gpus);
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
