#include "plugin/idle_gpus.h"

/* The highest default of the partitions that have the node, or else a share. */
static double part_of_each(const attempt_t *attempt, int node, uint16_t type,
			   double of_node)
{
	double gpus = attempt->layout->nodes[node].size.gpus;
	uint64_t highest = 0;

	array_each (index, attempt->receiver->overlaps) {
		const partition_t *other = &attempt->layout->partitions[*index];

		if (bit_test(other->bitmap, node))
			highest = MAX(highest,
				      layout_gpu_default(other->record, type));
	}
	return highest ? fmin(highest, of_node) : floor(of_node / gpus);
}

/* Where the GPUs are short already, a guest may take the part of its own. */
static double spare(double free, double each, double idle, double taken)
{
	return fmin(free, fmax(free - each * idle, 0) + each * taken);
}

resources_t idle_gpus_leave(const attempt_t *attempt, int node, double gpus)
{
	const node_t *record = &attempt->layout->nodes[node];
	resources_t free = node_free(record);

	if (free.gpus <= gpus || has_bit(attempt->preemptible, node))
		return free;
	free.cpus = spare(free.cpus,
			  part_of_each(attempt, node, JOB_DEF_CPU_PER_GPU,
				       record->size.cpus),
			  free.gpus, gpus);
	free.memory = spare(free.memory,
			    part_of_each(attempt, node, JOB_DEF_MEM_PER_GPU,
					 record->size.memory),
			    free.gpus, gpus);
	return free;
}

bool idle_gpus_are_spared(attempt_t *attempt, const allocation_t *allocation)
{
	array_each (portion, allocation->portions) {
		const node_t *node = &attempt->layout->nodes[portion->node];

		if (node_free(node).gpus > portion->amount.gpus &&
		    !resources_fit(portion->amount,
				   idle_gpus_leave(attempt, portion->node,
						   portion->amount.gpus)))
			return attempt_refuse(attempt, REASON_IDLE_GPUS, NULL);
	}
	return true;
}
