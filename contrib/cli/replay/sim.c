#include "contrib/cli/replay/sim.h"

#include <string.h>

#include "model/duration.h"
#include "model/heap.h"

typedef struct {
	double time;
	uint32_t job;
} ending_t;

/* Setting up */

static bool gives_to(const settings_t *settings, int from, int to)
{
	const partition_settings_t *donor = &settings->partitions[from];

	return from == to ||
	       donor->give_count == settings->partition_count - 1 ||
	       settings_gives_to(donor, to);
}

/* Partitions that take the same jobs can read one queue. */
static queue_t *queue_to_share(const sim_t *sim, int partition)
{
	const settings_t *settings = sim->setup->settings;

	for (int other = 0; other < partition; other++) {
		bool same = sim->partitions[other].owns_queue;

		for (int from = 0; same && from < sim->partition_count; from++)
			same = gives_to(settings, from, other) ==
			       gives_to(settings, from, partition);
		if (same)
			return sim->partitions[other].queue;
	}
	return NULL;
}

static void init_partition(sim_t *sim, int index)
{
	sim_partition_t *partition = &sim->partitions[index];

	partition->settings = &sim->setup->settings->partitions[index];
	partition->cpus = partition->idle = sim->setup->cpus[index];
	partition->speed = replay_speed(sim->setup, index);
	partition->running = g_array_new(false, false, sizeof(running_job_t));
	if (sim->policy->shares)
		partition->queue = queue_to_share(sim, index);
	partition->owns_queue = !partition->queue;
	if (partition->owns_queue)
		partition->queue = queue_new();
	partition->feeds = g_ptr_array_new();
	plan_init(&partition->plan);
}

/* How many partitions a job that is sent to this one waits in. */
static int choice_count(const sim_t *sim, int partition)
{
	if (!sim->policy->shares)
		return 1;
	return 1 + sim->partitions[partition].settings->give_count;
}

/* Those partitions, in the order in which the job tries them. */
static int choice(const sim_t *sim, int partition, int index)
{
	return index ? sim->partitions[partition].settings->give[index - 1]
		     : partition;
}

void sim_init(sim_t *sim, const replay_setup_t *setup, replay_result_t *result)
{
	int count = setup->settings->partition_count;

	*sim = (sim_t){
		.setup = setup,
		.jobs = (const trace_job_t *) setup->trace->jobs->data,
		.partitions = g_new0(sim_partition_t, count),
		.partition_count = count,
		.alarm = INFINITY,
		.result = result,
		.policy = result->policy,
		.endings = g_array_new(false, false, sizeof(ending_t)),
		.ranks = g_new0(float, setup->trace->jobs->len),
		.guesser = result->predicted ? guesser_new(setup->guess) : NULL,
		.random = gsl_rng_alloc(gsl_rng_mt19937),
	};
	gsl_rng_set(sim->random, setup->seed);
	for (int i = 0; i < count; i++)
		init_partition(sim, i);
	for (int i = 0; i < count; i++) {
		GPtrArray *feeds = sim->partitions[i].feeds;

		for (int j = 0; j < choice_count(sim, i); j++) {
			queue_t *queue =
				sim->partitions[choice(sim, i, j)].queue;

			if (!g_ptr_array_find(feeds, queue, NULL))
				g_ptr_array_add(feeds, queue);
		}
	}
}

void sim_destroy(sim_t *sim)
{
	for (int i = 0; i < sim->partition_count; i++) {
		sim_partition_t *partition = &sim->partitions[i];

		if (partition->owns_queue)
			queue_free(partition->queue);
		g_array_unref(partition->running);
		g_ptr_array_unref(partition->feeds);
		plan_destroy(&partition->plan);
	}
	g_free(sim->partitions);
	g_array_unref(sim->endings);
	g_free(sim->ranks);
	guesser_free(sim->guesser);
	gsl_rng_free(sim->random);
}

bool sim_admits(const sim_t *sim, uint32_t job, int partition)
{
	return sim->jobs[job].cpus <= sim->partitions[partition].cpus &&
	       gives_to(sim->setup->settings, sim->jobs[job].home, partition);
}

float sim_limit(const sim_t *sim, uint32_t job)
{
	const trace_job_t *record = &sim->jobs[job];

	if (record->limit > DURATION_UNLIMITED)
		return MAX(record->run, DURATION_UNLIMITED);
	return record->limit > 0 ? record->limit : 1;
}

/* Backfill */

static void drop_plan(sim_t *sim, sim_partition_t *partition)
{
	partition->last_reserved = NULL;
	sim->unsettled_count += !partition->unsettled;
	partition->unsettled = true;
}

static bool fits_plan(const sim_t *sim, const sim_partition_t *partition,
		      uint32_t cpus, float limit)
{
	if (cpus > partition->idle)
		return false;
	return !partition->last_reserved ||
	       limit <= (plan_free_until(&partition->plan, cpus) - sim->now) *
				partition->speed;
}

/* Reserves for blocked jobs in turn. Returns the first that is not blocked. */
static const queued_t *extend_plan(const sim_t *sim, sim_partition_t *partition)
{
	plan_t *plan = &partition->plan;

	while (!partition->last_reserved ||
	       plan->reservations->len < sim->setup->reservations) {
		const queued_t *next =
			queue_next(partition->queue, partition->last_reserved,
				   partition->cpus);

		if (!next || fits_plan(sim, partition, next->cpus, next->limit))
			return next;
		if (!partition->last_reserved)
			plan_begin(plan, partition->idle, partition->running);
		plan_reserve(plan, next->job, next->cpus,
			     next->limit / partition->speed, sim->now);
		partition->last_reserved = next;
	}
	return NULL;
}

static const queued_t *next_to_start(const sim_t *sim,
				     sim_partition_t *partition)
{
	const plan_t *plan = &partition->plan;
	const queued_t *next;

	if (queue_narrowest(partition->queue) > partition->idle)
		return NULL;
	next = extend_plan(sim, partition);
	if (next)
		return next;
	return queue_first_fit(partition->queue,
			       (const hole_t *) plan->holes->data,
			       plan->holes->len, sim->now, partition->speed);
}

const plan_t *sim_plan(sim_t *sim, int partition)
{
	sim_partition_t *planned = &sim->partitions[partition];

	extend_plan(sim, planned);
	return planned->last_reserved ? &planned->plan : NULL;
}

bool sim_fits(sim_t *sim, uint32_t job, int partition)
{
	sim_partition_t *host = &sim->partitions[partition];
	uint32_t cpus = sim->jobs[job].cpus;

	/* A waiting job that can start comes first. */
	return cpus <= host->idle && !extend_plan(sim, host) &&
	       fits_plan(sim, host, cpus, sim_limit(sim, job));
}

void sim_settle(sim_t *sim)
{
	while (sim->unsettled_count) {
		const queued_t *first = NULL;
		int where = 0;

		for (int i = 0; i < sim->partition_count; i++) {
			sim_partition_t *partition = &sim->partitions[i];
			const queued_t *next;

			if (!partition->unsettled)
				continue;
			next = next_to_start(sim, partition);
			if (!next) {
				partition->unsettled = false;
				sim->unsettled_count--;
			} else if (!first || queued_before(next, first) ||
				   (next->job == first->job &&
				    i == sim->jobs[next->job].home)) {
				first = next;
				where = i;
			}
		}
		if (first) {
			uint32_t job = first->job;

			sim_withdraw(sim, job);
			sim_start(sim, job, where);
		}
	}
}

/* Queues */

static queued_t entry_of(const sim_t *sim, uint32_t job)
{
	return (queued_t){ sim->ranks[job], job, sim->jobs[job].cpus,
			   sim_limit(sim, job) };
}

/* Whether the job has, or would have, one of the reservations made so far. */
static bool is_within_plan(const sim_partition_t *partition,
			   const queued_t *entry)
{
	return partition->last_reserved && entry->cpus <= partition->cpus &&
	       !queued_before(partition->last_reserved, entry);
}

/* Whether the job comes before others for which no plan has been made yet. */
static bool may_lead(const sim_partition_t *partition, const queued_t *entry)
{
	const queued_t *last = queue_last(partition->queue);

	return !partition->last_reserved && last && queued_before(entry, last);
}

static void place(sim_t *sim, uint32_t job, int partition)
{
	sim->result->transfers += sim->result->partition[job] != partition;
	sim->result->partition[job] = partition;
}

void sim_enqueue_ranked(sim_t *sim, uint32_t job, int partition, float rank)
{
	sim_partition_t *target = &sim->partitions[partition];
	int choices = choice_count(sim, partition);
	queued_t entry;

	if (rank != 0)
		sim->ranks[job] = rank;
	entry = entry_of(sim, job);
	for (int i = 0; i < choices; i++) {
		int index = choice(sim, partition, i);
		sim_partition_t *other = &sim->partitions[index];

		if (is_within_plan(other, &entry) || may_lead(other, &entry))
			drop_plan(sim, other);
		if (!sim->unsettled_count && sim_fits(sim, job, index)) {
			sim_start(sim, job, index);
			return;
		}
		if (sim->unsettled_count)
			drop_plan(sim, other);
	}
	place(sim, job, partition);
	target->waiting_jobs++;
	target->waiting_cpus += entry.cpus;
	for (size_t i = 0; i < target->feeds->len; i++)
		queue_add(target->feeds->pdata[i], entry);
}

void sim_enqueue(sim_t *sim, uint32_t job, int partition)
{
	sim_enqueue_ranked(sim, job, partition, 0);
}

void sim_withdraw(sim_t *sim, uint32_t job)
{
	int partition = sim->result->partition[job];
	sim_partition_t *source = &sim->partitions[partition];
	queued_t entry = entry_of(sim, job);

	for (int i = choice_count(sim, partition); i--;) {
		sim_partition_t *other =
			&sim->partitions[choice(sim, partition, i)];

		if (is_within_plan(other, &entry))
			drop_plan(sim, other);
	}
	source->waiting_jobs--;
	source->waiting_cpus -= entry.cpus;
	for (size_t i = 0; i < source->feeds->len; i++)
		queue_remove(source->feeds->pdata[i], entry);
	if (entry.rank != 0)
		sim->ranks[job] = 0;
}

/* Running jobs */

static bool ends_before(const void *first, const void *second)
{
	const ending_t *a = first, *b = second;

	return a->time != b->time ? a->time < b->time : a->job < b->job;
}

static heap_t heap_of(const GArray *endings, size_t count)
{
	return (heap_t){ endings->data, count, sizeof(ending_t), ends_before };
}

static void push_ending(GArray *endings, ending_t ending)
{
	size_t count = endings->len;

	g_array_set_size(endings, count + 1);
	heap_push(heap_of(endings, count), &ending);
}

static ending_t pop_ending(GArray *endings)
{
	ending_t first = g_array_index(endings, ending_t, 0);

	heap_pop(heap_of(endings, endings->len));
	g_array_set_size(endings, endings->len - 1);
	return first;
}

static running_job_t running_job(const sim_t *sim, uint32_t job)
{
	double start = sim->result->start[job];
	double speed = sim->partitions[sim->result->partition[job]].speed;

	return (running_job_t){
		.start = start,
		.latest_end = start + sim_limit(sim, job) / speed,
		.cpus = sim->jobs[job].cpus,
		.predicted = sim->guesser ? sim_predicted(sim, job) / speed : 0,
		.id = job,
	};
}

/* Where the job is, or belongs, among the running ones. */
static size_t running_index(const GArray *running, const running_job_t *job)
{
	size_t low = 0, high = running->len;

	while (low < high) {
		size_t middle = (low + high) / 2;
		const running_job_t *other =
			&g_array_index(running, running_job_t, middle);

		if (ends_before(&(ending_t){ other->latest_end, other->id },
				&(ending_t){ job->latest_end, job->id }))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void sim_start(sim_t *sim, uint32_t job, int partition)
{
	const trace_job_t *record = &sim->jobs[job];
	sim_partition_t *host = &sim->partitions[partition];
	running_job_t running;

	place(sim, job, partition);
	sim->result->start[job] = sim->now;
	running = running_job(sim, job);
	host->idle -= record->cpus;
	if (partition != record->home)
		host->lent += record->cpus;
	g_array_insert_val(host->running,
			   running_index(host->running, &running), running);
	if (host->last_reserved)
		plan_occupy(&host->plan, record->cpus, running.latest_end);
	push_ending(sim->endings,
		    (ending_t){ sim->now + record->run / host->speed, job });
	if (sim->policy->started)
		sim->policy->started(sim, job, partition);
}

double sim_next_ending(const sim_t *sim)
{
	return sim->endings->len ? g_array_index(sim->endings, ending_t, 0).time
				 : INFINITY;
}

void sim_complete(sim_t *sim)
{
	uint32_t job = pop_ending(sim->endings).job;
	const trace_job_t *record = &sim->jobs[job];
	int partition = sim->result->partition[job];
	sim_partition_t *host = &sim->partitions[partition];
	running_job_t running = running_job(sim, job);

	g_array_remove_index(host->running,
			     running_index(host->running, &running));
	host->idle += record->cpus;
	if (partition != record->home)
		host->lent -= record->cpus;
	if (queue_length(host->queue))
		drop_plan(sim, host);
	if (sim->guesser)
		guesser_learn(sim->guesser, sim->now, record, partition,
			      record->run / host->speed);
	if (sim->policy->completed)
		sim->policy->completed(sim, job, partition);
}
