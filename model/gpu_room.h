/* What a guest may take of a node, so that its idle GPUs stay of use. */
#ifndef SPILLWAY_GPU_ROOM_H
#define SPILLWAY_GPU_ROOM_H

#include "model/timeline/node_table.h"

/* The highest DefCpuPerGPU and DefMemPerGPU on a node, or 0 for none. */
typedef struct {
	double cpus, memory;
} gpu_defaults_t;

/*
 * Each GPU keeps its default, or else an equal share of the node. Where the
 * GPUs are short already, a guest may take the part of its own.
 */
static inline double spare_beside_gpus(double free, double size, double gpus,
				       double by_default, double idle,
				       double taken)
{
	double each =
		by_default > 0 ? fmin(by_default, size) : floor(size / gpus);

	return fmin(free, fmax(free - each * idle, 0) + each * taken);
}

/* For a guest that takes some of the node's idle GPUs, but not all. */
static inline resources_t room_beside_gpus(const node_t *node,
					   gpu_defaults_t defaults, double idle,
					   double taken)
{
	resources_t free = node_free(node), size = node->size;

	free.cpus = spare_beside_gpus(free.cpus, size.cpus, size.gpus,
				      defaults.cpus, idle, taken);
	free.memory = spare_beside_gpus(free.memory, size.memory, size.gpus,
					defaults.memory, idle, taken);
	return free;
}

#endif
