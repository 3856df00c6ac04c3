/* A partition's TRESBillingWeights, and the bill that they give. */
#ifndef SPILLWAY_SITE_BILLING_H
#define SPILLWAY_SITE_BILLING_H

#include <glib.h>

#include "model/resources.h"

typedef struct {
	resources_t weights; /* of a CPU, an MB and any GPU */
	double node_weight;
	GHashTable *gpu_types; /* interned type to its added weight, or NULL */
	bool by_maximum;       /* PriorityFlags=MAX_TRES */
} billing_t;

#define BILLING_BY_CPU ((billing_t){ .weights.cpus = 1 })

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
	const double parts[] = { billing->weights.cpus * amount.cpus,
				 billing->weights.memory * amount.memory,
				 billing->weights.gpus * amount.gpus,
				 typed ? *typed * amount.gpus : 0,
				 billing->node_weight * nodes };
	double rate = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		rate = billing->by_maximum ? MAX(rate, parts[i])
					   : rate + parts[i];
	return rate;
}

#endif
