#include "contrib/cli/replay/policy_baselines.h"

#include "contrib/cli/engine/sim.h"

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
