#include "model/no_worse_off.h"

#include <stdio.h>

#include "model/partition_rules.h"

/* Rounding up to a whole core on each node is left to the bill. */
static worse_off_t takes_more(resources_t most, const guest_share_t *guest)
{
	resources_t given = guest->amount;

	if (given.cpus > most.cpus + guest->node_count * (guest->threads - 1.0))
		return (worse_off_t){ REASON_MORE_CPUS, WORSE_CPUS, given.cpus,
				      most.cpus };
	if (given.gpus > most.gpus)
		return (worse_off_t){ REASON_MORE_CPUS, WORSE_GPUS, given.gpus,
				      most.gpus };
	return (worse_off_t){ .reason = REASON_NONE };
}

static worse_off_t gets_less(const request_t *request, resources_t least,
			     resources_t given)
{
	/* Slurm rounds memory up to a whole MB when it spreads it over CPUs. */
	if (given.memory < least.memory - least.cpus)
		return (worse_off_t){ REASON_MEMORY, WORSE_MEMORY, given.memory,
				      least.memory };
	if (request->whole_nodes && given.cpus < least.cpus)
		return (worse_off_t){ REASON_MEMORY, WORSE_CPUS, given.cpus,
				      least.cpus };
	if (request->total.gpus > 0 && given.gpus < least.gpus)
		return (worse_off_t){ REASON_MEMORY, WORSE_GPUS, given.gpus,
				      least.gpus };
	return (worse_off_t){ .reason = REASON_NONE };
}

worse_off_t worse_off(const request_t *request, const home_range_t *home,
		      const guest_share_t *guest, bool may_be_dearer)
{
	worse_off_t worse = takes_more(home->most, guest);

	if (!worse.reason)
		worse = gets_less(request, home->least, guest->amount);
	if (!worse.reason && !may_be_dearer &&
	    bill_is_higher(guest->billing, home->most_billing))
		worse = (worse_off_t){ REASON_DEARER, WORSE_BILLING,
				       guest->billing, home->most_billing };
	return worse;
}

void worse_off_detail(worse_off_t worse, char *text, size_t size)
{
	if (worse.in == WORSE_BILLING)
		snprintf(text, size, "billing=%g home=%g", worse.there,
			 worse.at_home);
	else if (worse.in == WORSE_MEMORY)
		snprintf(text, size, "memory=%.0fM home=%.0fM", worse.there,
			 worse.at_home);
	else
		snprintf(text, size, "%s=%.0f home=%.0f",
			 worse.in == WORSE_CPUS ? "cpus" : "gpus", worse.there,
			 worse.at_home);
}
