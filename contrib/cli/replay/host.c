/*
 * The spillway policy: hosts the observer, tuner and rule of model/ in the
 * simulated cluster, as the plugin does in slurmctld.
 */
#include "contrib/cli/replay/policy.h"

#include "model/rule.h"
#include "model/tuner.h"

#define PROBE_COST 0.001

enum {
	/* A solve for every period of a history of years would take hours. */
	JOBS_PER_TUNING = 1000
};

typedef struct {
	GArray *jobs; /* waiting_job_t; those that have started have no task */
	size_t started; /* how many of those there are */
} backlog_t;

typedef struct {
	sim_t *sim;
	rule_t *rule;
	partition_view_t *views;
	backlog_t *backlogs;
	tuned_partition_t *tuned;
	bool tunes;
	double tuned_at;
	size_t arrivals, arrivals_when_tuned;
	size_t waiting;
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
	host->views = g_new0(partition_view_t, count);
	host->backlogs = g_new0(backlog_t, count);
	host->tuned = g_new0(tuned_partition_t, count);
	host->tuned_at = -INFINITY;
	for (int i = 0; i < count; i++) {
		resources_t capacity = { .cpus = sim->partitions[i].cpus };

		host->views[i].up = true;
		host->views[i].capacity = host->tuned[i].capacity = capacity;
		host->tuned[i].knobs = KNOBS_UNTUNED;
		host->backlogs[i].jobs =
			g_array_new(false, false, sizeof(waiting_job_t));
		host->tunes |= has_auto_knob(sim->partitions[i].settings);
	}
	apply_knobs(host);
	sim->state = host;
}

static void end(sim_t *sim)
{
	host_t *host = sim->state;

	for (int i = 0; i < sim->partition_count; i++)
		g_array_unref(host->backlogs[i].jobs);
	rule_free(host->rule);
	g_free(host->views);
	g_free(host->backlogs);
	g_free(host->tuned);
	g_free(host);
}

static void retune_if_due(host_t *host)
{
	const sim_t *sim = host->sim;
	const settings_t *settings = sim->setup->settings;
	size_t fresh = host->arrivals - host->arrivals_when_tuned;
	double cluster_phi;

	if (!host->tunes || sim->now < host->tuned_at + settings->tune_period ||
	    fresh <= MIN(host->arrivals / 16, JOBS_PER_TUNING))
		return;
	host->tuned_at = sim->now;
	host->arrivals_when_tuned = host->arrivals;
	tuner_retune(settings, host->tuned, sim->now, PROBE_COST, &cluster_phi);
	apply_knobs(host);
}

static void arrive(sim_t *sim, uint32_t job)
{
	host_t *host = sim->state;
	const trace_job_t *record = &sim->jobs[job];
	waiting_job_t waiting = { .need.cpus = record->cpus,
				  .eligible = record->submit,
				  .limit = sim_limit(sim, job),
				  .predicted = sim_predicted(sim, job),
				  .id = job,
				  .tasks = 1,
				  .failed_at_home = true };

	host->arrivals++;
	if (host->tunes)
		observer_submitted(&host->tuned[record->home].observer,
				   sim->now, sim->setup->settings->tune_period,
				   1);
	sim_enqueue(sim, job, record->home);
	if (isnan(sim->result->start[job])) {
		g_array_append_val(host->backlogs[record->home].jobs, waiting);
		host->waiting++;
	}
}

static int compare_ids(const void *a, const void *b)
{
	uint32_t first = ((const waiting_job_t *) a)->id;
	uint32_t second = ((const waiting_job_t *) b)->id;

	return (first > second) - (first < second);
}

static void started(sim_t *sim, uint32_t job, int partition)
{
	host_t *host = sim->state;
	backlog_t *backlog = &host->backlogs[sim->jobs[job].home];
	waiting_job_t key = { .id = job }, *waiting = NULL;

	if (backlog->jobs->len)
		waiting = bsearch(&key, backlog->jobs->data, backlog->jobs->len,
				  sizeof(key), compare_ids);
	if (!waiting)
		return;
	/* The rule takes away the task of a job that it moves. */
	if (partition == sim->jobs[job].home)
		waiting->tasks = 0;
	backlog->started++;
	host->waiting--;
}

static void completed(sim_t *sim, uint32_t job, int partition G_GNUC_UNUSED)
{
	host_t *host = sim->state;
	const trace_job_t *record = &sim->jobs[job];

	if (host->tunes)
		observer_finished(&host->tuned[record->home].observer, sim->now,
				  sim->setup->settings->tune_period,
				  (resources_t){ .cpus = record->cpus },
				  sim->now - sim->result->start[job]);
}

static reason_t start_guest(void *context, const move_t *move)
{
	sim_t *sim = ((host_t *) context)->sim;
	uint32_t job = move->job->id;

	if (!sim_fits(sim, job, move->to))
		return REASON_PLANNED;
	sim_withdraw(sim, job);
	sim_start(sim, job, move->to);
	return REASON_NONE;
}

/* A move that frees a reservation lets home schedule before the next one. */
static bool home_goes_first(void *context)
{
	return ((host_t *) context)->sim->unsettled_count;
}

static void drop_started(backlog_t *backlog)
{
	waiting_job_t *jobs = (waiting_job_t *) backlog->jobs->data;
	size_t kept = 0;

	for (size_t i = 0; i < backlog->jobs->len; i++)
		if (jobs[i].tasks)
			jobs[kept++] = jobs[i];
	g_array_set_size(backlog->jobs, kept);
	backlog->started = 0;
}

static void take_snapshot(host_t *host)
{
	for (int i = 0; i < host->sim->partition_count; i++) {
		const sim_partition_t *partition = &host->sim->partitions[i];
		partition_view_t *view = &host->views[i];
		backlog_t *backlog = &host->backlogs[i];

		if (backlog->started > backlog->jobs->len / 8)
			drop_started(backlog);
		view->allocated.cpus = partition->cpus - partition->idle;
		view->lent.cpus = partition->lent;
		view->queue = (waiting_job_t *) backlog->jobs->data;
		view->queue_length = backlog->jobs->len;
	}
}

/* The plugin polls; here a pass is booked for when a job's wait widens its
 * offer. */
static void look_ahead(host_t *host, int index)
{
	sim_t *sim = host->sim;
	const partition_settings_t *home = sim->partitions[index].settings;
	partition_view_t *view = &host->views[index];
	bool narrow =
		view->knobs.t2 > 1 || view->knobs.neighbours < home->give_count;

	for (size_t i = view->queue_length; i-- && !view->queue[i].offered;)
		view->queue[i].offered = true;
	for (size_t i = view->queue_length; narrow && i--;) {
		double due = view->queue[i].eligible + home->move_cost;

		if (due <= sim->now)
			break;
		if (view->queue[i].tasks)
			sim->alarm = MIN(sim->alarm, due);
	}
}

static void settled(sim_t *sim)
{
	host_t *host = sim->state;
	rule_host_t hooks = { start_guest, home_goes_first, host };

	retune_if_due(host);
	if (!host->waiting || sim->setup->settings->mode != MODE_ON)
		return;
	do {
		sim_settle(sim);
		take_snapshot(host);
		rule_pass(host->rule, host->views, sim->now, &hooks);
	} while (sim->unsettled_count);
	for (int i = 0; i < sim->partition_count; i++)
		look_ahead(host, i);
}

const policy_t policy_spillway = {
	.name = "spillway",
	.summary = "the plugin's own rule, tuner and predictor",
	.predicts = true,
	.begin = begin,
	.end = end,
	.arrive = arrive,
	.started = started,
	.completed = completed,
	.settled = settled,
};
