#include "contrib/cli/replay/policy_spillway.h"

#include "contrib/cli/replay/second_queue.h"
#include "model/tuner.h"

#define PROBE_COST 0.001

/* How often a guest is tried again while the owners may want the room back. */
#define RECALL_RETRY_SECONDS 600

typedef struct {
	sim_t *sim;
	rule_t *rule;
	route_tally_t routes;
	guest_terms_t *terms;
	mover_t *mover;
	openings_t *openings;
	snapshot_t *snapshot;
	second_queue_t second_queue;
	partition_view_t *views; /* the snapshot's */
	tuned_partition_t *tuned;
	GQueue *newcomers; /* per partition: jobs that may be within move_cost
			    */
	bool tunes, has_hysteresis;
	bool is_stale; /* the views are, so the pass must begin again */
	double tuned_at;
} host_t;

static bool has_auto_knob(const partition_settings_t *partition)
{
	return partition->t1.kind == THRESHOLD_AUTO ||
	       partition->t2.kind == THRESHOLD_AUTO ||
	       partition->neighbours == NEIGHBOURS_AUTO;
}

static void apply_knobs(host_t *host)
{
	for (int i = 0; i < host->sim->partition_count; i++) {
		sim_partition_t *partition = &host->sim->partitions[i];

		host->views[i].knobs =
			settings_knobs(partition->settings,
				       host->tuned[i].knobs, partition->cpus);
		partition->knobs = rule_effective_knobs(host->views[i].knobs);
		partition->phi = host->tuned[i].phi;
	}
}

static void begin(sim_t *sim)
{
	host_t *host = g_new0(host_t, 1);
	int count = sim->partition_count;

	host->sim = sim;
	host->rule = rule_create(sim->setup->settings);
	if (!host->rule)
		g_error("out of memory");
	route_tally_init(&host->routes, sim->setup->settings);
	sim->result->routes = g_array_ref(host->routes.routes);
	host->terms = guest_terms_new(sim);
	host->mover = mover_new(sim, host->terms);
	host->openings =
		openings_new(sim, host->terms, host->mover, &host->routes);
	host->snapshot = snapshot_new(sim, host->terms, host->openings);
	host->second_queue = (second_queue_t){ .sim = sim,
					       .terms = host->terms,
					       .mover = host->mover,
					       .snapshot = host->snapshot,
					       .routes = &host->routes };
	second_queue_init(&host->second_queue);
	host->views = snapshot_views(host->snapshot);
	host->newcomers = g_new0(GQueue, count);
	host->tuned = g_new0(tuned_partition_t, count);
	host->tuned_at = -INFINITY;
	for (int i = 0; i < count; i++) {
		const partition_settings_t *settings =
			sim->partitions[i].settings;

		host->tuned[i].capacity = host->views[i].capacity;
		host->tuned[i].knobs = KNOBS_UNTUNED;
		host->tunes |= has_auto_knob(settings);
		host->has_hysteresis |= settings->hysteresis > 0;
	}
	if (host->tunes)
		guesser_feed_observers(sim->guesser, host->tuned,
				       sim->setup->settings->tune_period);
	apply_knobs(host);
	sim->state = host;
}

static void end(sim_t *sim)
{
	host_t *host = sim->state;

	for (int i = 0; i < sim->partition_count; i++)
		g_queue_clear(&host->newcomers[i]);
	rule_free(host->rule);
	second_queue_destroy(&host->second_queue);
	snapshot_free(host->snapshot);
	openings_free(host->openings);
	mover_free(host->mover);
	guest_terms_free(host->terms);
	route_tally_destroy(&host->routes);
	g_free(host->newcomers);
	g_free(host->tuned);
	g_free(host);
}

static void retune_if_due(host_t *host)
{
	const sim_t *sim = host->sim;
	const settings_t *settings = sim->setup->settings;
	double cluster_phi;

	if (!host->tunes || sim->now < host->tuned_at + settings->tune_period)
		return;
	host->tuned_at = sim->now;
	tuner_retune(settings, host->tuned, sim->now, PROBE_COST, &cluster_phi);
	apply_knobs(host);
}

static void arrive(sim_t *sim, uint32_t job)
{
	host_t *host = sim->state;
	const trace_job_t *record = &sim->jobs[job];

	snapshot_submitted(host->snapshot, job);
	sim_enqueue(sim, job, record->home);
	if (isnan(sim->result->start[job]))
		g_queue_push_tail(&host->newcomers[record->home],
				  (void *) record);
}

static void completed(sim_t *sim, uint32_t job, int partition)
{
	host_t *host = sim->state;

	(void) job;
	host->views[partition].last_ended = sim->now;
}

static reason_t start_guest(void *context, const move_t *move)
{
	host_t *host = context;
	sim_t *sim = host->sim;
	route_result_t *route = route_of(&host->routes, move->from, move->to);
	reason_t reason = openings_objection(
		host->openings,
		waiting_entry(&sim->waiting, move->job->id, move->from),
		move->to);

	if (reason)
		return reason;
	reason = mover_try(host->mover, move, &host->views[move->to]);
	if (reason) {
		route->passing = reason;
		return reason;
	}
	route->moved++;
	/* The rule knows of no shared nodes, other homes or next task of an
	 * array. */
	host->is_stale =
		move->job->homes > 1 ||
		sim->partitions[move->to].nodes->zone->partitions.count > 1 ||
		sim->jobs[move->job->id].array;
	return REASON_NONE;
}

/* A move that frees a reservation lets home schedule before the next one. */
static bool ends_pass(void *context)
{
	host_t *host = context;

	host->is_stale |= !scheduler_is_settled(&host->sim->scheduler);
	return host->is_stale;
}

/* The plugin polls. Here a pass is booked for when waiting widens an offer. */
static void book_pass(host_t *host, int index)
{
	sim_t *sim = host->sim;
	const sim_partition_t *home = &sim->partitions[index];
	GQueue *newcomers = &host->newcomers[index];
	bool narrow = home->knobs.t2 > 1 ||
		      home->knobs.neighbours < home->settings->give_count;

	for (; newcomers->head; g_queue_pop_head(newcomers)) {
		const trace_job_t *job = newcomers->head->data;
		double due = job->submit + home->settings->move_cost;

		if (due > sim->now &&
		    isnan(sim->result->start[job - sim->jobs])) {
			if (narrow)
				sim->alarm = MIN(sim->alarm, due);
			return;
		}
	}
}

static void book_retry(host_t *host)
{
	sim_t *sim = host->sim;

	for (int i = 0; sim->events.count && i < sim->partition_count; i++)
		if (host->views[i].recalls)
			sim->alarm = MIN(sim->alarm,
					 sim->now + RECALL_RETRY_SECONDS);
}

static void settled(sim_t *sim)
{
	host_t *host = sim->state;
	rule_host_t hooks = { start_guest, ends_pass, NULL, host };

	retune_if_due(host);
	while (sim->setup->settings->mode == MODE_ON &&
	       snapshot_take(host->snapshot, host->has_hysteresis)) {
		host->is_stale = false;
		rule_pass(host->rule, host->views, sim->now, &hooks);
		book_retry(host);
		if (!ends_pass(host))
			break;
		sim_settle(sim);
	}
	if (sim->setup->settings->mode == MODE_ON)
		second_queue_poll(&host->second_queue);
	for (int i = 0; i < sim->partition_count; i++)
		book_pass(host, i);
}

const policy_t policy_spillway = {
	.name = "spillway",
	.summary = "the plugin's own rule, tuner and predictor",
	.predicts = true,
	.keeps_age = true,
	.add_partitions = doors_add,
	.begin = begin,
	.end = end,
	.arrive = arrive,
	.completed = completed,
	.settled = settled,
};
