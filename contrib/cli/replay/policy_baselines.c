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

static bool lends_to(const site_partition_t *scavenger,
		     const partition_settings_t *donor)
{
	if ((int) scavenger->lenders->len != donor->give_count)
		return false;
	for (int i = 0; i < donor->give_count; i++)
		if (!settings_gives_to(
			    donor, g_array_index(scavenger->lenders, int, i)))
			return false;
	return true;
}

/* The one over just the donor's receivers, or -1. */
static int find_scavenger(const site_t *site, const settings_t *settings,
			  int donor)
{
	for (int i = settings->partition_count; i < (int) site->partitions->len;
	     i++)
		if (lends_to(site_partition(site, i),
			     &settings->partitions[donor]))
			return i;
	return -1;
}

static void add_scavengers(overlay_t *overlay, const settings_t *settings)
{
	for (int i = 0; i < settings->partition_count; i++) {
		const partition_settings_t *donor = &settings->partitions[i];

		if (donor->give_count &&
		    find_scavenger(&overlay->site, settings, i) < 0)
			overlay_add_open(overlay, donor->give,
					 donor->give_count, true);
	}
}

static void name_scavengers(sim_t *sim)
{
	sim->scheduler.zones_compete = true;
	for (int i = 0; i < sim->partition_count; i++) {
		int scavenger =
			find_scavenger(sim->site, sim->setup->settings, i);

		if (scavenger >= 0)
			*vector_push(sim->waiting.lines[i].choices) = scavenger;
	}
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

const policy_t policy_scavenger = {
	.name = "scavenger",
	.summary = "sbatch -p home,scavenger, which the owners' jobs preempt",
	.add_partitions = add_scavengers,
	.begin = name_scavengers,
	.arrive = enqueue_at_home,
};
