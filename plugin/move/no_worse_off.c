#include "plugin/move/no_worse_off.h"

#include "model/partition_rules.h"

/* Rounding up to a whole core on each node is left to the bill. */
static bool takes_no_more(attempt_t *attempt, const allocation_t *guest)
{
	const resources_t *most = &attempt->quote.most;

	if (guest->cpus >
	    most->cpus + guest->node_count * (guest->threads - 1.0))
		return attempt_refuse(attempt, REASON_MORE_CPUS,
				      "cpus=%.0f home=%.0f", guest->cpus,
				      most->cpus);
	return guest->gpus <= most->gpus ||
	       attempt_refuse(attempt, REASON_MORE_CPUS, "gpus=%.0f home=%.0f",
			      guest->gpus, most->gpus);
}

static bool gets_no_less(attempt_t *attempt, const allocation_t *guest)
{
	const resources_t *least = &attempt->quote.least;
	const request_t *request = &attempt->at_home;

	/* Slurm rounds memory up to a whole MB when it spreads it over CPUs. */
	if (guest->memory < least->memory - least->cpus)
		return attempt_refuse(attempt, REASON_MEMORY,
				      "memory=%.0fM home=%.0fM", guest->memory,
				      least->memory);
	if (request->whole_nodes && guest->cpus < least->cpus)
		return attempt_refuse(attempt, REASON_MEMORY,
				      "cpus=%.0f home=%.0f", guest->cpus,
				      least->cpus);
	return request->total.gpus <= 0 || guest->gpus >= least->gpus ||
	       attempt_refuse(attempt, REASON_MEMORY, "gpus=%.0f home=%.0f",
			      guest->gpus, least->gpus);
}

static bool pays_no_more(attempt_t *attempt, const allocation_t *guest)
{
	double at_home = attempt->quote.most_billing;

	return (attempt->allow & ALLOW_DEARER) ||
	       !bill_is_higher(guest->billing, at_home) ||
	       attempt_refuse(attempt, REASON_DEARER, "billing=%g home=%g",
			      guest->billing, at_home);
}

bool is_no_worse_off(attempt_t *attempt, const allocation_t *allocation)
{
	return takes_no_more(attempt, allocation) &&
	       gets_no_less(attempt, allocation) &&
	       pays_no_more(attempt, allocation);
}
