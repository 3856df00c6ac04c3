/* A partition's TRESBillingWeights, and the bill that they give. */
#ifndef SPILLWAY_SITE_BILLING_H
#define SPILLWAY_SITE_BILLING_H

#include <glib.h>
#include <stdint.h>

#include "model/resources.h"

typedef struct {
	resources_t weights; /* of a CPU, an MB and any GPU */
	double node_weight;
	GHashTable *gpu_types; /* interned type to its added weight, or NULL */
	bool by_maximum;       /* PriorityFlags=MAX_TRES or MAX_TRES_GRES */
	bool adds_gpus;	       /* to that maximum: MAX_TRES_GRES */
} billing_t;

#define BILLING_BY_CPU ((billing_t){ .weights.cpus = 1 })

/*
 * Reads a list such as "CPU=1,Mem=0.25G" into a table from each resource's name
 * in lower case to its weight. Without a list, a CPU weighs 1. is_valid may be
 * NULL, and is cleared if a weight is not a number.
 */
GHashTable *billing_read_weights(const char *text, bool *is_valid);

/* 0 for a resource that the table lacks */
double billing_weight(GHashTable *weights, const char *name);

/*
 * Sets the weights from such a list, with GPU types in lower case. Returns
 * false if a weight is not a number.
 */
bool billing_read(billing_t *billing, const char *text);

static inline void billing_clear(billing_t *billing)
{
	g_clear_pointer(&billing->gpu_types, g_hash_table_unref);
}

/* gpu_types is that of the nodes' kind. */
static inline double billing_rate(const billing_t *billing, resources_t amount,
				  uint32_t nodes, const char *gpu_types)
{
	const double *typed =
		billing->gpu_types && amount.gpus > 0
			? g_hash_table_lookup(billing->gpu_types, gpu_types)
			: NULL;
	double cpus = billing->weights.cpus * amount.cpus;
	double memory = billing->weights.memory * amount.memory;
	double hosts = billing->node_weight * nodes;
	double any_gpus = billing->weights.gpus * amount.gpus;
	double typed_gpus = typed ? *typed * amount.gpus : 0;
	double most;

	if (!billing->by_maximum)
		return cpus + memory + hosts + any_gpus + typed_gpus;
	most = fmax(fmax(cpus, memory), hosts);
	return billing->adds_gpus ? most + any_gpus + typed_gpus
				  : fmax(most, fmax(any_gpus, typed_gpus));
}

#endif
