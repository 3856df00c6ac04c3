/*
 * Min-min, max-min and sufferage. Arrivals are gathered into a batch. Then the
 * heuristic picks one job after another, and each goes to the partition where
 * it is predicted to complete first.
 */
#include "contrib/cli/replay/dispatchers.h"

enum {
	BATCH_SECONDS = 10,
	BATCH_JOBS = 128 /* mapping takes time by the square of this */
};

typedef struct {
	int partition;
	double best, second; /* seconds to completion there, and elsewhere */
} prospect_t;

typedef struct {
	double queued, running; /* predicted CPU seconds that are left */
} backlog_t;

typedef struct {
	double (*urgency)(prospect_t prospect); /* the highest goes first */
	uint32_t jobs[BATCH_JOBS];
	int count;
	uint32_t mapped;
	backlog_t backlogs[];
} batch_t;

static void begin_batches(sim_t *sim, double (*urgency)(prospect_t prospect))
{
	batch_t *batch = g_malloc0(sizeof(batch_t) +
				   sim->partition_count * sizeof(backlog_t));

	batch->urgency = urgency;
	sim->state = batch;
}

static double duration_in(const sim_t *sim, uint32_t job, int partition)
{
	return sim_predicted(sim, job) / sim->partitions[partition].speed;
}

static double work_in(const sim_t *sim, uint32_t job, int partition)
{
	return sim->jobs[job].cpus * duration_in(sim, job, partition);
}

static void count_running_work(const sim_t *sim, const zone_t *zone)
{
	batch_t *batch = sim->state;

	vector_each (running, zone->running) {
		uint32_t job = running->job;
		int partition = sim->result->partition[job];
		double left = sim->result->start[job] +
			      duration_in(sim, job, partition) - sim->now;

		if (running->first_part >= 0)
			batch->backlogs[partition].running +=
				sim->jobs[job].cpus * MAX(left, 1);
	}
}

/* A job for which there is no room waits for the work ahead of it to drain. */
static double completion_in(const sim_t *sim, uint32_t job, int index)
{
	const sim_partition_t *partition = &sim->partitions[index];
	const backlog_t *backlog = &((batch_t *) sim->state)->backlogs[index];
	double ahead = backlog->queued + backlog->running;

	if (sim_load(partition) + sim->jobs[job].cpus <= partition->cpus)
		ahead = 0;
	return ahead / partition->cpus + duration_in(sim, job, index);
}

static prospect_t prospect_of(const sim_t *sim, uint32_t job)
{
	int choices[TRACE_MAX_PARTITIONS];
	int count = dispatch_choices(sim, job, choices);
	prospect_t prospect = { choices[0], INFINITY, INFINITY };

	for (int i = 0; i < count; i++) {
		double completion = completion_in(sim, job, choices[i]);

		if (completion < prospect.best)
			prospect = (prospect_t){ choices[i], completion,
						 prospect.best };
		else
			prospect.second = MIN(prospect.second, completion);
	}
	return prospect;
}

static void map_most_urgent(sim_t *sim)
{
	batch_t *batch = sim->state;
	double highest = -INFINITY;
	int chosen = 0, to = 0;
	uint32_t job;

	for (int i = 0; i < batch->count; i++) {
		prospect_t prospect = prospect_of(sim, batch->jobs[i]);
		double urgency = batch->urgency(prospect);

		if (urgency > highest) {
			highest = urgency;
			chosen = i;
			to = prospect.partition;
		}
	}
	job = batch->jobs[chosen];
	batch->count--;
	for (int i = chosen; i < batch->count; i++)
		batch->jobs[i] = batch->jobs[i + 1];
	batch->backlogs[to].queued += work_in(sim, job, to);
	sim_enqueue_ranked(sim, job, to, ++batch->mapped);
	sim_settle(sim);
}

static void map_batch(sim_t *sim)
{
	batch_t *batch = sim->state;

	for (int i = 0; i < sim->partition_count; i++)
		batch->backlogs[i].running = 0;
	vector_each (zone, sim->zones.all)
		count_running_work(sim, zone);
	while (batch->count)
		map_most_urgent(sim);
	sim->alarm = INFINITY;
}

static void gather(sim_t *sim, uint32_t job)
{
	batch_t *batch = sim->state;

	if (!batch->count)
		sim->alarm = sim->now + BATCH_SECONDS;
	batch->jobs[batch->count++] = job;
	if (batch->count == BATCH_JOBS)
		map_batch(sim);
}

static void map_when_due(sim_t *sim)
{
	const batch_t *batch = sim->state;

	if (batch->count &&
	    sim->now >= sim->jobs[batch->jobs[0]].submit + BATCH_SECONDS)
		map_batch(sim);
}

static void count_as_running(sim_t *sim, uint32_t job, int partition)
{
	backlog_t *backlog = &((batch_t *) sim->state)->backlogs[partition];

	backlog->queued -= work_in(sim, job, partition);
	backlog->running += work_in(sim, job, partition);
}

static double soonest(prospect_t prospect)
{
	return -prospect.best;
}

static double latest(prospect_t prospect)
{
	return prospect.best;
}

static double suffering(prospect_t prospect)
{
	return prospect.second - prospect.best;
}

static void begin_min_min(sim_t *sim)
{
	begin_batches(sim, soonest);
}

static void begin_max_min(sim_t *sim)
{
	begin_batches(sim, latest);
}

static void begin_sufferage(sim_t *sim)
{
	begin_batches(sim, suffering);
}

#define BATCH_HOOKS                                                            \
	.predicts = true, .arrive = gather, .started = count_as_running,       \
	.settled = map_when_due

const policy_t policy_min_min = {
	.name = "min-min",
	.summary = "first of a batch is the job that can complete soonest",
	.begin = begin_min_min,
	BATCH_HOOKS,
};

const policy_t policy_max_min = {
	.name = "max-min",
	.summary = "first of a batch is the job that will complete last",
	.begin = begin_max_min,
	BATCH_HOOKS,
};

const policy_t policy_sufferage = {
	.name = "sufferage",
	.summary = "first is the job that loses most in its second choice",
	.begin = begin_sufferage,
	BATCH_HOOKS,
};
