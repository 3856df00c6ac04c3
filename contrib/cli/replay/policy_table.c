#include "contrib/cli/replay/policy_table.h"

#include <string.h>

#include "contrib/cli/replay/dispatchers.h"
#include "contrib/cli/replay/policy_baselines.h"
#include "contrib/cli/replay/policy_spillway.h"
#include "contrib/cli/replay/protocol.h"

/* clang-format off */
const policy_t *const policy_table[] = {
	&policy_none,
	&policy_multi,
	&policy_multi_short,
	&policy_scavenger,
	&policy_arrival,
	&policy_spillway,
	&policy_random,
	&policy_round_robin,
	&policy_shortest_queue,
	&policy_central,
	&policy_receiver,
	&policy_symmetric,
	&policy_reservation,
	&policy_min_min,
	&policy_max_min,
	&policy_sufferage,
	NULL
};
/* clang-format on */

const policy_t *policy_find(const char *name)
{
	const policy_t *const *policy = policy_table;

	while (*policy && strcmp((*policy)->name, name) != 0)
		policy++;
	return *policy;
}
