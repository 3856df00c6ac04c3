/* Puts the engine's parts together. */
#include "contrib/cli/engine/sim.h"

/* Slurm tries the highest tier first, and then the highest priority. */
static int by_precedence(const void *left, const void *right, void *context)
{
	const site_t *site = context;
	const site_partition_t *a = site_partition(site, *(const int *) left);
	const site_partition_t *b = site_partition(site, *(const int *) right);

	if (a->tier != b->tier || site->priority.partition <= 0)
		return b->tier - a->tier;
	return b->job_factor - a->job_factor;
}

static void init_partition(sim_t *sim, int index)
{
	const partition_settings_t *settings =
		&sim->setup->settings->partitions[index];
	line_t *line = &sim->waiting.lines[index];

	sim->partitions[index] = (sim_partition_t){
		.settings = settings,
		.nodes = &sim->zones.partitions[index],
		.line = line,
		.cpus = sim->zones.partitions[index].size.cpus,
		.speed = replay_speed(sim->setup, index),
	};
	*vector_push(line->choices) = index;
	for (int i = 0; sim->policy->shares && i < settings->give_count; i++)
		*vector_push(line->choices) = settings->give[i];
	g_qsort_with_data(line->choices.items, (int) line->choices.count,
			  sizeof(int), by_precedence,
			  (void *) sim->setup->site);
}

static void init_scheduling(sim_t *sim)
{
	const replay_setup_t *setup = sim->setup;

	sim->waiting = (waiting_t){ .site = setup->site,
				    .trace = setup->trace,
				    .asks = sim->asks,
				    .limits = &sim->limits,
				    .priorities = sim->priorities };
	waiting_init(&sim->waiting);
	sim->fitter = (fitter_t){ .site = setup->site,
				  .zones = &sim->zones,
				  .memberships = sim->memberships,
				  .jobs = sim->jobs,
				  .runs_in = sim->result->partition };
	sim->scheduler = (scheduler_t){
		.backfill = { .options = setup->site->backfill,
			      .zones = &sim->zones,
			      .waiting = &sim->waiting,
			      .fitter = &sim->fitter,
			      .speeds = setup->speeds },
		.zones_compete = sim->policy->shares || setup->site->accounts,
	};
	if (setup->reservations)
		sim->scheduler.backfill.options.reservations =
			setup->reservations;
	scheduler_init(&sim->scheduler);
}

void sim_init(sim_t *sim, const replay_setup_t *setup, replay_result_t *result)
{
	const site_t *site = setup->site;
	const GArray *jobs = setup->trace->jobs;

	*sim = (sim_t){
		.setup = setup,
		.jobs = (const trace_job_t *) jobs->data,
		.partitions = g_new0(sim_partition_t, site->partitions->len),
		.partition_count = (int) site->partitions->len,
		.alarm = INFINITY,
		.result = result,
		.policy = result->policy,
		.memberships = memberships_new(site, setup->trace),
		.guesser = result->predicted ? guesser_new(setup->guess) : NULL,
		.random = gsl_rng_alloc(gsl_rng_mt19937),
		.next_ranking = INFINITY,
	};
	gsl_rng_set(sim->random, setup->seed);
	if (site->priority.is_multifactor && jobs->len)
		sim->priorities = priorities_new(site, sim->memberships,
						 sim->jobs[0].submit);
	if (site->preemption != PREEMPT_NEVER)
		result->extra_run = g_new0(float, jobs->len);
	zones_init(&sim->zones, site);
	sim->asks = asks_new(site, setup->trace, &sim->zones, sim->memberships,
			     setup->speeds);
	init_scheduling(sim);
	for (int i = 0; i < sim->partition_count; i++)
		init_partition(sim, i);
}

void sim_destroy(sim_t *sim)
{
	scheduler_destroy(&sim->scheduler);
	waiting_destroy(&sim->waiting);
	asks_free(sim->asks);
	zones_destroy(&sim->zones);
	if (sim->priorities)
		priorities_free(sim->priorities);
	memberships_free(sim->memberships);
	guesser_free(sim->guesser);
	gsl_rng_free(sim->random);
	g_free(sim->fitter.offers.items);
	g_free(sim->limits.items);
	g_free(sim->partitions);
	g_free(sim->events.items);
	g_free(sim->suspended.items);
	g_free(sim->released.items);
}
