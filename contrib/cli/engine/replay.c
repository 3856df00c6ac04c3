#include "contrib/cli/engine/replay.h"

#include "contrib/cli/engine/sim.h"

enum {
	JOBS_PER_PROGRESS = 16384
};

static void submit(sim_t *sim, uint32_t job)
{
	const replay_setup_t *setup = sim->setup;
	const trace_job_t *record = &sim->jobs[job];

	if (setup->progress && job % JOBS_PER_PROGRESS == 0)
		setup->progress(sim->policy,
				(double) job / setup->trace->jobs->len);
	if (!site_partition(setup->site, record->home)->nodes->len) {
		sim->result->no_partition++;
		return;
	}
	if (!sim_admits(sim, job, record->home)) {
		sim->result->too_wide++;
		return;
	}
	if (sim->guesser)
		sim->result->predicted[job] =
			guesser_guess(sim->guesser, record);
	sim->policy->arrive(sim, job);
	sim_settle(sim);
}

/* Takes the samples that are due before time. Returns how many there are now.
 */
static size_t sample_until(const sim_t *sim, size_t taken, double time)
{
	const replay_setup_t *setup = sim->setup;

	while (setup->sample && setup->sample_period > 0) {
		double due = sim->jobs[0].submit + taken * setup->sample_period;

		if (due >= time)
			break;
		setup->sample(setup->sample_context, sim, due);
		taken++;
	}
	return taken;
}

static void run_events(sim_t *sim)
{
	size_t count = sim->setup->trace->jobs->len, next = 0, samples = 0;

	for (;;) {
		double arrival =
			next < count ? sim->jobs[next].submit : INFINITY;
		double own = sim_next_event(sim);
		double time = MIN(arrival, own);

		if (time == INFINITY)
			return;
		samples = sample_until(sim, samples, time);
		sim_advance(sim, time);
		while (next < count && sim->jobs[next].submit <= time)
			submit(sim, next++);
		if (sim->policy->settled) {
			sim->policy->settled(sim);
			sim_settle(sim);
		}
	}
}

replay_result_t *replay_run(const replay_setup_t *setup, const policy_t *policy)
{
	replay_result_t *result = replay_result_new(setup->trace, policy);
	sim_t sim;

	sim_init(&sim, setup, result);
	if (policy->begin)
		policy->begin(&sim);
	run_events(&sim);
	/* Any that still wait found no way onto the nodes. */
	result->too_wide += sim.waiting.job_count;
	if (policy->end)
		policy->end(&sim);
	else
		g_free(sim.state);
	sim_destroy(&sim);
	return result;
}
