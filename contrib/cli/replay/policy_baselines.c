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

/* The donor's receivers. In a group it lends too, so that all have one list. */
static void list_lenders(const settings_t *settings, int index,
			 partition_list_t *lenders)
{
	const partition_settings_t *donor = &settings->partitions[index];
	bool is_in_group = donor->give_count;

	for (int i = 0; i < donor->give_count; i++)
		is_in_group &= settings_gives_to(
			&settings->partitions[donor->give[i]], index);
	lenders->count = 0;
	for (int i = 0; i < settings->partition_count; i++)
		if (i == index ? is_in_group : settings_gives_to(donor, i))
			*vector_push(*lenders) = i;
}

/* The added partition that has just those lenders, or -1. */
static int find_scavenger(const site_t *site, const partition_list_t *lenders)
{
	for (int i = 0; lenders->count && i < (int) site->partitions->len;
	     i++) {
		const GArray *its = site_partition(site, i)->lenders;

		if (its && its->len == lenders->count &&
		    !memcmp(its->data, lenders->items, its->len * sizeof(int)))
			return i;
	}
	return -1;
}

static void add_scavengers(overlay_t *overlay, const settings_t *settings)
{
	partition_list_t lenders = { 0 };

	for (int i = 0; i < settings->partition_count; i++) {
		list_lenders(settings, i, &lenders);
		if (lenders.count &&
		    find_scavenger(&overlay->site, &lenders) < 0)
			overlay_add_open(overlay, lenders.items,
					 (int) lenders.count, true);
	}
	g_free(lenders.items);
}

static void name_scavengers(sim_t *sim)
{
	partition_list_t lenders = { 0 };

	sim->scheduler.zones_compete = true;
	for (int i = 0; i < sim->partition_count; i++) {
		list_lenders(sim->setup->settings, i, &lenders);
		if (lenders.count)
			*vector_push(sim->waiting.lines[i].choices) =
				find_scavenger(sim->site, &lenders);
	}
	g_free(lenders.items);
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
