#include "contrib/cli/replay/policy.h"

#include <string.h>

#include "contrib/cli/replay/dispatchers.h"

/* In a policy that shares, that is every partition on the job's routes. */
static void enqueue_at_home(sim_t *sim, uint32_t job)
{
	sim_enqueue(sim, job, sim->jobs[job].home);
}

static void enqueue_by_prediction(sim_t *sim, uint32_t job)
{
	sim_enqueue_ranked(sim, job, sim->jobs[job].home,
			   sim_predicted(sim, job));
}

const policy_t policy_none = {
	.name = "none",
	.summary = "every job stays at home",
	.arrive = enqueue_at_home,
};

const policy_t policy_multi = {
	.name = "multi",
	.summary = "sbatch -p home,others",
	.shares = true,
	.arrive = enqueue_at_home,
};

const policy_t policy_multi_short = {
	.name = "multi-short",
	.summary = "multi, with the shortest predicted job first",
	.predicts = true,
	.shares = true,
	.arrive = enqueue_by_prediction,
};

/* clang-format off */
const policy_t *const policy_table[] = {
	&policy_none,
	&policy_multi,
	&policy_multi_short,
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
