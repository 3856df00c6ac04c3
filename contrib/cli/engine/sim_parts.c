/* Puts the engine's parts together. */
#include "contrib/cli/engine/sim.h"

/* The partition itself, or the first lender of one that was added. */
static int model_of(const sim_t *sim, int index)
{
	const GArray *lenders = site_partition(sim->site, index)->lenders;

	return lenders ? g_array_index(lenders, int, 0) : index;
}

static void init_site(sim_t *sim)
{
	const replay_setup_t *setup = sim->setup;
	int count;

	overlay_init(&sim->overlay, setup->site);
	if (sim->policy->add_partitions)
		sim->policy->add_partitions(&sim->overlay, setup->settings);
	sim->site = &sim->overlay.site;
	count = (int) sim->site->partitions->len;
	sim->partitions = g_new0(sim_partition_t, count);
	sim->speeds = setup->speeds ? g_new(double, count) : NULL;
	for (int i = 0; sim->speeds && i < count; i++)
		sim->speeds[i] = setup->speeds[model_of(sim, i)];
}

static void init_partition(sim_t *sim, int index)
{
	const partition_settings_t *settings =
		&sim->setup->settings->partitions[model_of(sim, index)];
	line_t *line = &sim->waiting.lines[index];

	sim->partitions[index] = (sim_partition_t){
		.settings = settings,
		.nodes = &sim->zones.partitions[index],
		.line = line,
		.cpus = sim->zones.partitions[index].size.cpus,
		.speed = replay_speed(sim->setup, model_of(sim, index)),
	};
	*vector_push(line->choices) = index;
	for (int i = 0; sim->policy->shares && i < settings->give_count; i++)
		*vector_push(line->choices) = settings->give[i];
	partition_list_sort(&line->choices, sim->site);
}

static void init_scheduling(sim_t *sim)
{
	const replay_setup_t *setup = sim->setup;

	sim->waiting = (waiting_t){ .site = sim->site,
				    .trace = setup->trace,
				    .asks = sim->asks,
				    .limits = &sim->limits,
				    .priorities = sim->priorities };
	waiting_init(&sim->waiting);
	sim->fitter = (fitter_t){ .site = sim->site,
				  .zones = &sim->zones,
				  .memberships = sim->memberships,
				  .jobs = sim->jobs,
				  .runs_in = sim->runs_in };
	sim->scheduler = (scheduler_t){
		.backfill = { .options = setup->site->backfill,
			      .zones = &sim->zones,
			      .waiting = &sim->waiting,
			      .fitter = &sim->fitter,
			      .speeds = sim->speeds },
		.zones_compete = sim->policy->shares || setup->site->accounts ||
				 homes_any_job_has_several(setup->trace),
	};
	if (setup->reservations)
		sim->scheduler.backfill.options.reservations =
			setup->reservations;
	scheduler_init(&sim->scheduler);
}

void sim_init(sim_t *sim, const replay_setup_t *setup, replay_result_t *result)
{
	const GArray *jobs = setup->trace->jobs;
	const site_t *site;

	*sim = (sim_t){
		.setup = setup,
		.jobs = (const trace_job_t *) jobs->data,
		.partition_count = (int) setup->site->partitions->len,
		.alarm = INFINITY,
		.result = result,
		.policy = result->policy,
		.runs_in = g_new0(uint16_t, jobs->len),
		.recalls = g_new0(uint8_t, jobs->len),
		.guesser = result->predicted ? guesser_new(setup->guess) : NULL,
		.random = gsl_rng_alloc(gsl_rng_mt19937),
		.next_ranking = INFINITY,
	};
	init_site(sim);
	site = sim->site;
	sim->memberships = memberships_new(site, setup->trace);
	gsl_rng_set(sim->random, setup->seed);
	if (site->priority.is_multifactor && jobs->len)
		sim->priorities = priorities_new(site, sim->memberships,
						 sim->jobs[0].submit);
	if (site->preemption != PREEMPT_NEVER)
		result->extra_run = g_new0(float, jobs->len);
	zones_init(&sim->zones, site);
	sim->asks = asks_new(site, setup->trace, &sim->zones, sim->memberships,
			     sim->speeds);
	init_scheduling(sim);
	for (int i = 0; i < (int) site->partitions->len; i++)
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
	g_free(sim->runs_in);
	g_free(sim->recalls);
	g_free(sim->speeds);
	overlay_destroy(&sim->overlay);
}
