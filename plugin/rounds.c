#include "plugin/rounds.h"

#include "plugin/explain.h"
#include "plugin/files.h"
#include "plugin/homecoming.h"
#include "plugin/journal.h"
#include "plugin/metrics.h"
#include "plugin/pass.h"
#include "plugin/scan.h"
#include "plugin/state_file.h"
#include "plugin/status.h"

/* Shares of one core that rounds may take, with and without news, and reports.
 */
static const double BUSY_SHARE = 0.013, IDLE_SHARE = 0.001,
		    REPORT_SHARE = 0.002;

/* Of the share that went unused, so that one slow round delays no job. */
static const double SAVED_UP_SECONDS = 0.15;

/* Well within the two minutes before a requeued guest may start again */
static const double LONGEST_PAUSE_SECONDS = 30;

static const double SAVE_SECONDS = 60, QUESTION_SECONDS = 0.25;

/* Until a probe has been timed */
static const double PROBE_SECONDS = 0.001;

struct rounds {
	const _Atomic unsigned *configuration;
	balancer_t *balancer;
	passes_t *passes;
	const char *stopped; /* why, if for good */
	bool loaded;

	bool owed;     /* a round is due even without news */
	bool resuming; /* the last pass was cut short */
	bool unreported, unsaved;

	/* By the stopwatch */
	double busy_round_at, idle_round_at, question_at;
	double tune_at, report_at, heartbeat_at, save_at;

	output_t state, status, metrics;
};

rounds_t *rounds_create(const _Atomic unsigned *configuration)
{
	rounds_t *rounds = xmalloc(sizeof(*rounds));

	*rounds = (rounds_t){
		.configuration = configuration,
		.balancer = balancer_create(),
		.state = { .mode = 0600, .durable = true },
		.status = { .mode = 0600 },
		.metrics = { .mode = 0644 },
	};
	if (rounds->balancer)
		rounds->passes = passes_create();
	else
		xfree(rounds);
	return rounds;
}

static void tune(rounds_t *rounds)
{
	balancer_t *balancer = rounds->balancer;
	counters_t *counters = &balancer->counters;
	double probe_cost = (counters->probe_seconds + PROBE_SECONDS) /
			    (counters->probes + 1);
	double began = cpu_seconds(), took;

	for (int i = 0; i < balancer->layout.partition_count; i++)
		balancer->tuned[i].capacity =
			balancer->views[i].up ? balancer->views[i].capacity
					      : (resources_t){ 0 };
	balancer->tuner_status =
		tuner_retune(balancer->settings, balancer->tuned, balancer->now,
			     probe_cost, &balancer->cluster_phi);
	took = cpu_seconds() - began;
	counters->solves++;
	counters->solve_seconds += took;
	balancer_set_knobs(balancer);
	journal_tuning(balancer, took);
	rounds->tune_at = stopwatch() + fmax(balancer->settings->tune_period,
					     took / BUSY_SHARE);
}

static void report(rounds_t *rounds)
{
	double began = stopwatch(), cost = -cpu_seconds();

	status_write(rounds->balancer, &rounds->status, NULL);
	metrics_write(rounds->balancer, &rounds->metrics);
	cost += cpu_seconds();
	rounds->unreported = false;
	rounds->heartbeat_at = began + HEARTBEAT_SECONDS;
	rounds->report_at = began + fmax(1, cost / REPORT_SHARE);
}

static void save(rounds_t *rounds)
{
	double began = stopwatch();

	state_file_save(rounds->balancer, &rounds->state);
	journal_observed(rounds->balancer);
	rounds->unsaved = false;
	rounds->save_at =
		began +
		fmin(SAVE_SECONDS, 5 * rounds->balancer->settings->tune_period);
}

static bool scan(rounds_t *rounds, scan_depth_t depth)
{
	scan_status_t status =
		scan_cluster(rounds->balancer, rounds->configuration, depth);

	if (status == SCAN_DONE)
		return true;
	rounds->stopped =
		status == SCAN_NO_MEMORY
			? "it ran out of memory"
			: "it was built for another layout of Slurm's records";
	complain("stopped: %s", rounds->stopped);
	status_write(rounds->balancer, &rounds->status, rounds->stopped);
	return false;
}

static bool is_moving(const settings_t *settings)
{
	return settings->mode != MODE_OFF && settings->route_count;
}

static void balance(rounds_t *rounds, bool has_news)
{
	balancer_t *balancer = rounds->balancer;
	bool finished;

	journal_states(balancer);
	finished = pass_run(rounds->passes, balancer, rounds->configuration);
	/* A pass that resumes skips jobs, which must hear the news later. */
	rounds->owed = rounds->resuming && (rounds->owed || has_news);
	rounds->resuming = !finished;
	journal_rule_refusals(balancer);
}

/* Starts are work that Slurm would do anyway, and the tuner paces itself. */
static double charged_seconds(const counters_t *counters)
{
	return cpu_seconds() - counters->start_seconds -
	       counters->solve_seconds;
}

static void run_round(rounds_t *rounds, bool has_news, bool asked)
{
	balancer_t *balancer = rounds->balancer;
	unsigned configured = balancer->configuration;
	double began = stopwatch();
	double cost = -charged_seconds(&balancer->counters);

	if (!scan(rounds, SCAN_JOBS))
		return;
	if (began >= rounds->tune_at || configured != balancer->configuration)
		tune(rounds);
	homecoming_run(balancer);
	if (asked)
		explain_answer(balancer, rounds->configuration);
	if (is_moving(balancer->settings))
		balance(rounds, has_news);
	else
		rounds->owed = rounds->resuming = false;

	cost += charged_seconds(&balancer->counters);
	rounds->busy_round_at = fmax(rounds->busy_round_at,
				     began - SAVED_UP_SECONDS / BUSY_SHARE) +
				cost / BUSY_SHARE;
	if (pass_is_crowded(balancer) || !is_moving(balancer->settings))
		rounds->busy_round_at = fmax(rounds->busy_round_at, began + 1);
	rounds->idle_round_at =
		began + fmin(fmax(1, cost / IDLE_SHARE), LONGEST_PAUSE_SECONDS);
	rounds->unreported = true;
	rounds->unsaved |= has_news;
}

/* Slurm's stamps count whole seconds, so news of the scan's second stays news.
 */
static bool has_news(const rounds_t *rounds)
{
	const time_t *stamps[] = { &last_job_update, &last_node_update,
				   &last_part_update, &last_resv_update };

	for (size_t i = 0; i < ARRAY_SIZE(stamps); i++)
		if (__atomic_load_n(stamps[i], __ATOMIC_RELAXED) >=
		    rounds->balancer->now)
			return true;
	return *rounds->configuration != rounds->balancer->configuration;
}

static bool is_asked(rounds_t *rounds, double now)
{
	if (now < rounds->question_at)
		return false;
	rounds->question_at = now + QUESTION_SECONDS;
	return explain_is_asked(rounds->balancer);
}

void rounds_tick(rounds_t *rounds)
{
	double now = stopwatch();
	bool news, asked, reconfigured;

	if (rounds->stopped)
		return;
	if (!rounds->loaded) {
		if (!scan(rounds, SCAN_PARTITIONS))
			return;
		state_file_load(rounds->balancer);
		rounds->loaded = true;
	}
	news = has_news(rounds);
	asked = is_asked(rounds, now);
	reconfigured =
		*rounds->configuration != rounds->balancer->configuration;
	if (asked || reconfigured || now >= rounds->idle_round_at ||
	    (now >= rounds->busy_round_at &&
	     (news || rounds->owed || rounds->resuming ||
	      now >= rounds->tune_at)))
		run_round(rounds, news, asked);
	if (rounds->stopped)
		return;
	if (now >= rounds->heartbeat_at || reconfigured ||
	    (rounds->unreported && now >= rounds->report_at))
		report(rounds);
	if (rounds->unsaved && now >= rounds->save_at)
		save(rounds);
}

void rounds_finish(rounds_t *rounds)
{
	if (!rounds)
		return;
	if (rounds->loaded && !rounds->stopped) {
		save(rounds);
		status_write(rounds->balancer, &rounds->status,
			     "slurmctld has unloaded it");
	}
	passes_free(rounds->passes);
	balancer_free(rounds->balancer);
	xfree(rounds);
}
