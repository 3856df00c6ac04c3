#include "contrib/cli/engine/sim.h"

#include "model/heap.h"

bool sim_admits(const sim_t *sim, uint32_t job, int partition)
{
	ask_t ask;

	ask_of(sim->asks, job, partition, &ask);
	return !ask.refusal;
}

bool sim_is_guest(const sim_t *sim, uint32_t job, int partition)
{
	return partition != sim->jobs[job].home &&
	       (partition >= sim->partition_count ||
		!trace_job_lists(sim->setup->trace, &sim->jobs[job],
				 site_partition(sim->site, partition)->name));
}

/* Events */

static bool happens_before(const void *first, const void *second)
{
	const job_event_t *a = first, *b = second;

	return a->time != b->time ? a->time < b->time : a->job < b->job;
}

static heap_t events_of(const sim_t *sim)
{
	return (heap_t){ sim->events.items, sim->events.count,
			 sizeof(job_event_t), happens_before };
}

static void book_event(sim_t *sim, job_event_t event)
{
	vector_reserve(sim->events, 1);
	heap_push(events_of(sim), &event);
	sim->events.count++;
}

double sim_next_event(const sim_t *sim)
{
	double time = MIN(sim->alarm, sim->next_ranking);

	time = MIN(time, sim->scheduler.next_cycle);
	return sim->events.count ? MIN(time, sim->events.items[0].time) : time;
}

/* Jobs on nodes */

static zone_t *zone_of(const sim_t *sim, int partition)
{
	return sim->zones.partitions[partition].zone;
}

static double run_time(const sim_t *sim, uint32_t job, int partition)
{
	return sim->jobs[job].run / sim->partitions[partition].speed;
}

static void charge_usage(sim_t *sim, const ask_t *ask, const placement_t *held,
			 double sign)
{
	const node_kind_t *kind =
		zone_of(sim, ask->partition)->kinds[held->items[0].node];
	double rate = billing_rate(
		&site_partition(sim->site, ask->partition)->billing,
		held->total, held->count, kind->gpu_types);

	priorities_charge(sim->priorities, sim->now, ask->member, sign * rate);
}

/* sign is 1 as the job takes its nodes, and -1 as it leaves them. */
static void charge_limits(sim_t *sim, const ask_t *ask, const placement_t *held,
			  int sign)
{
	const trace_job_t *record = &sim->jobs[ask->job];
	tres_t tres = { resources_scale(held->total, sign),
			sign * (double) held->count, sign };

	limits_charge(
		&sim->limits, ask->member,
		sim_is_guest(sim, ask->job, ask->partition)
			? membership_of(sim->memberships, record, record->home)
			: NULL,
		tres);
	if (sign < 0)
		waiting_limits_eased(&sim->waiting, ask->member);
}

static void count_running(sim_t *sim, const ask_t *ask, const placement_t *held,
			  int sign)
{
	sim_partition_t *host =
		&sim->partitions[sim->result->partition[ask->job]];

	host->running_jobs += sign;
	if (sim_is_guest(sim, ask->job, ask->partition))
		host->lent = resources_add(host->lent,
					   resources_scale(held->total, sign));
	charge_limits(sim, ask, held, sign);
	if (sim->priorities)
		charge_usage(sim, ask, held, sign);
}

static void occupy(sim_t *sim, const ask_t *ask, const placement_t *placement,
		   double time_left, double limit_left)
{
	occupant_t occupant = {
		.job = ask->job,
		.end = sim->now + limit_left,
		.is_guest = sim_is_guest(sim, ask->job, ask->partition),
		.yields = ask->member->fate != FATE_SPARED,
	};

	zone_occupy(zone_of(sim, ask->partition), occupant, placement);
	count_running(sim, ask, placement, 1);
	book_event(sim, (job_event_t){ sim->now + time_left, occupant.end,
				       ask->job });
}

/* Returns false if it has been preempted. Leaves its nodes in released. */
static bool vacate(sim_t *sim, uint32_t job, double latest_end, ask_t *ask)
{
	int partition = sim->runs_in[job];
	zone_t *zone = zone_of(sim, partition);

	if (!zone_release(zone, job, latest_end, &sim->released))
		return false;
	ask_of(sim->asks, job, partition, ask);
	count_running(sim, ask, &sim->released, -1);
	scheduler_zone_changed(&sim->scheduler, zone);
	sim->result->last_end = sim->now;
	return true;
}

/* Preemption */

/* A suspended job still counts against limits, and keeps its equals off. */
static void count_suspended(sim_t *sim, const ask_t *ask,
			    const placement_t *held, int sign)
{
	charge_limits(sim, ask, held, sign);
	zone_count_suspended(zone_of(sim, ask->partition), held, sign);
}

static void count_preemption(sim_t *sim, const ask_t *ask, double ran)
{
	replay_result_t *result = sim->result;

	result->preemptions++;
	if (ask->member->fate != FATE_SUSPENDED)
		result->lost_work += ran * sim->released.total.cpus;
	if (!sim_is_guest(sim, ask->job, ask->partition))
		return;
	result->recalls++;
	sim->recalls[ask->job] += sim->recalls[ask->job] < UINT8_MAX;
}

static void preempt(sim_t *sim, uint32_t job, double latest_end)
{
	double limit_left = latest_end - sim->now, ran, left;
	ask_t ask;

	if (!vacate(sim, job, latest_end, &ask))
		return;
	ran = ask.limit - limit_left;
	left = MAX(run_time(sim, job, ask.partition) - ran, 0);
	count_preemption(sim, &ask, ran);
	if (ask.member->fate == FATE_SUSPENDED) {
		count_suspended(sim, &ask, &sim->released, 1);
		*vector_push(sim->suspended) =
			(suspended_t){ job, left, limit_left, sim->released };
		sim->released = (placement_t){ 0 };
	} else if (ask.member->fate == FATE_REQUEUED) {
		sim->result->extra_run[job] += ran;
		book_event(sim,
			   (job_event_t){ sim->now + sim->site->requeue_pause,
					  NAN, job });
	} else {
		sim->result->extra_run[job] -= left;
	}
}

static void make_room(sim_t *sim, const start_t *start)
{
	const zone_t *zone = zone_of(sim, start->ask.partition);
	int victim;

	vector_each (portion, start->placement)
		while ((victim = fit_next_victim(&sim->fitter, &start->ask,
						 portion)) >= 0)
			preempt(sim, zone->parts.items[victim].job,
				zone->parts.items[victim].end);
}

static bool resume(sim_t *sim, suspended_t *job)
{
	int partition = sim->runs_in[job->job];
	const zone_t *zone = zone_of(sim, partition);
	ask_t ask;

	vector_each (portion, job->placement)
		if (!resources_fit(
			    portion->amount,
			    node_free(&zone->table.nodes[portion->node])))
			return false;
	ask_of(sim->asks, job->job, partition, &ask);
	count_suspended(sim, &ask, &job->placement, -1);
	occupy(sim, &ask, &job->placement, job->time_left, job->limit_left);
	scheduler_zone_changed(&sim->scheduler, zone);
	g_free(job->placement.items);
	return true;
}

static void resume_suspended(sim_t *sim)
{
	size_t kept = 0;

	vector_each (job, sim->suspended)
		if (!resume(sim, job))
			sim->suspended.items[kept++] = *job;
	sim->suspended.count = kept;
}

/* Starts and ends */

static void send_to(sim_t *sim, uint32_t job, int partition)
{
	sim->result->transfers += sim->result->partition[job] != partition;
	sim->result->partition[job] = partition;
}

void sim_withdraw(sim_t *sim, uint32_t job)
{
	waiting_remove(&sim->waiting, job, sim->result->partition[job]);
}

/* In a partition that was added, it is the lender of the job's first node. */
static int host_of(const sim_t *sim, const start_t *start)
{
	const GArray *lenders =
		site_partition(sim->site, start->ask.partition)->lenders;
	int host = start->ask.partition;

	for (guint i = 0; lenders && i < lenders->len; i++) {
		host = g_array_index(lenders, int, i);
		if (sim->partitions[host].cpus > 0 &&
		    node_set_has(&sim->partitions[host].nodes->nodes,
				 start->placement.items[0].node))
			break;
	}
	return host;
}

void sim_start(sim_t *sim, const start_t *start)
{
	const ask_t *ask = &start->ask;
	int host = host_of(sim, start);

	if (start->entry)
		sim_withdraw(sim, ask->job);
	if (ask->may_preempt)
		make_room(sim, start);
	send_to(sim, ask->job, host);
	sim->runs_in[ask->job] = ask->partition;
	sim->result->start[ask->job] = sim->now;
	occupy(sim, ask, &start->placement,
	       run_time(sim, ask->job, ask->partition), ask->limit);
	scheduler_started(&sim->scheduler, start, sim->now + ask->limit);
	if (sim->policy->started)
		sim->policy->started(sim, ask->job, host);
}

static void enqueue(sim_t *sim, uint32_t job, int partition,
		    seniority_t seniority)
{
	const start_t *start =
		scheduler_at_once(&sim->scheduler, job, partition);

	if (start) {
		sim_start(sim, start);
		return;
	}
	send_to(sim, job, partition);
	waiting_add(&sim->waiting, job, partition, seniority);
}

void sim_enqueue_ranked(sim_t *sim, uint32_t job, int partition, double rank)
{
	enqueue(sim, job, partition, (seniority_t){ rank, sim->now });
}

void sim_enqueue_second(sim_t *sim, const ask_t *ask)
{
	replay_result_t *result = sim->result;

	sim->scheduler.zones_compete = true;
	waiting_add_second(&sim->waiting, ask);
	result->queued_twice++;
	result->most_queued_twice =
		MAX(result->most_queued_twice, sim->waiting.second_count);
}

void sim_enqueue(sim_t *sim, uint32_t job, int partition)
{
	sim_enqueue_ranked(sim, job, partition, 0);
}

void sim_settle(sim_t *sim)
{
	for (const start_t *start; (start = scheduler_next(&sim->scheduler));)
		sim_start(sim, start);
	if (sim->priorities && sim->now != sim->waiting.ranked_at)
		sim->next_ranking = waiting_next_ranking(&sim->waiting);
}

static void complete(sim_t *sim, job_event_t event)
{
	int host = sim->result->partition[event.job];
	ask_t ask;

	if (!vacate(sim, event.job, event.latest_end, &ask))
		return;
	if (sim->guesser)
		guesser_learn(sim->guesser, sim->now, &sim->jobs[event.job],
			      host, sim->released.total,
			      run_time(sim, event.job, ask.partition));
	resume_suspended(sim);
	if (sim->policy->completed)
		sim->policy->completed(sim, event.job, host);
}

static void requeue(sim_t *sim, uint32_t job)
{
	const trace_job_t *record = &sim->jobs[job];
	bool keeps_age = sim->policy->keeps_age &&
			 sim_is_guest(sim, job, sim->runs_in[job]);

	sim->result->start[job] = NAN;
	sim->result->partition[job] = record->home;
	enqueue(sim, job, record->home,
		(seniority_t){ .since =
				       keeps_age ? record->submit : sim->now });
}

void sim_advance(sim_t *sim, double time)
{
	sim->now = time;
	scheduler_set_time(&sim->scheduler, time);
	if (sim->alarm <= time)
		sim->alarm = INFINITY;
	sim->next_ranking = INFINITY;
	while (sim->events.count && sim->events.items[0].time <= time) {
		job_event_t event = sim->events.items[0];

		heap_pop(events_of(sim));
		sim->events.count--;
		if (isnan(event.latest_end))
			requeue(sim, event.job);
		else
			complete(sim, event);
	}
	sim_settle(sim);
}
