#include "plugin/rounds.h"

#include "plugin/audit.h"
#include "plugin/explain.h"
#include "plugin/files.h"
#include "plugin/homecoming.h"
#include "plugin/journal.h"
#include "plugin/metrics.h"
#include "plugin/pass.h"
#include "plugin/scan.h"
#include "plugin/state_file.h"
#include "plugin/status.h"

/* Why a round is due. The weaker the cause, the less of a core it may take. */
typedef enum {
	CAUSE_JOBS,  /* have come, started or ended */
	CAUSE_STAMP, /* any change, even one of backfill's estimates */
	CAUSE_TIME,
	CAUSE_COUNT
} cause_t;

static const double round_shares[CAUSE_COUNT] = { 0.012, 0.002, 0.001 };
static const double REPORT_SHARE = 0.001, TUNER_SHARE = 0.01;

/* For how long an unused share is saved up, so that a burst finds some. */
static const double SAVING_SECONDS = 15;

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

	uint32_t job_events;
	cause_t owed;	 /* why a round is due even without news */
	cause_t unheard; /* by the jobs that this sweep had passed */
	bool resuming;	 /* the last pass was cut short */
	bool unreported, unsaved;

	/* By the stopwatch */
	double round_at[CAUSE_COUNT], question_at;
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
					     took / TUNER_SHARE);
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

static void balance(rounds_t *rounds, cause_t news)
{
	balancer_t *balancer = rounds->balancer;
	bool finished;

	journal_states(balancer);
	finished = pass_run(rounds->passes, balancer, rounds->configuration);
	journal_rule_refusals(balancer);
	/* A pass that resumes skips jobs, which must hear the news later. */
	if (rounds->resuming)
		rounds->unheard = MIN(rounds->unheard, news);
	rounds->owed = finished ? rounds->unheard
				: MIN(MIN(rounds->owed, news), CAUSE_STAMP);
	if (finished)
		rounds->unheard = CAUSE_TIME;
	rounds->resuming = !finished;
}

/* Starts are work that Slurm would do anyway, and the tuner paces itself. */
static double charged_seconds(const counters_t *counters)
{
	return cpu_seconds() - counters->start_seconds -
	       counters->solve_seconds;
}

static void pace(rounds_t *rounds, double began, double cost)
{
	const balancer_t *balancer = rounds->balancer;
	bool stand_back =
		pass_is_crowded(balancer) || !is_moving(balancer->settings);

	for (int cause = 0; cause < CAUSE_COUNT; cause++) {
		double at =
			fmax(rounds->round_at[cause], began - SAVING_SECONDS) +
			cost / round_shares[cause];

		if (stand_back || cause == CAUSE_TIME)
			at = fmax(at, began + 1);
		rounds->round_at[cause] =
			fmin(at, began + LONGEST_PAUSE_SECONDS);
	}
}

static uint32_t job_events(void)
{
	const diag_stats_t *stats = &slurmctld_diag_stats;

	return GLANCE(stats->jobs_submitted) + GLANCE(stats->jobs_started) +
	       GLANCE(stats->jobs_completed) + GLANCE(stats->jobs_canceled) +
	       GLANCE(stats->jobs_failed);
}

/* Slurm's stamps count whole seconds, so news of the scan's second stays news.
 */
static cause_t news_of(const rounds_t *rounds)
{
	time_t scanned = rounds->balancer->now;

	if (job_events() != rounds->job_events)
		return CAUSE_JOBS;
	if (GLANCE(last_job_update) >= scanned ||
	    GLANCE(last_node_update) >= scanned ||
	    GLANCE(last_part_update) >= scanned ||
	    GLANCE(last_resv_update) >= scanned)
		return CAUSE_STAMP;
	return CAUSE_TIME;
}

static void run_round(rounds_t *rounds, cause_t news, bool asked)
{
	balancer_t *balancer = rounds->balancer;
	unsigned configured = balancer->configuration;
	double began = stopwatch();
	double cost = -charged_seconds(&balancer->counters);

	rounds->job_events = job_events();
	if (!scan(rounds, SCAN_JOBS))
		return;
	if (began >= rounds->tune_at || configured != balancer->configuration)
		tune(rounds);
	homecoming_run(balancer);
	if (asked)
		explain_answer(balancer, rounds->configuration);
	if (is_moving(balancer->settings))
		balance(rounds, news);
	else
		rounds->owed = CAUSE_TIME;
	pace(rounds, began, cost + charged_seconds(&balancer->counters));
	rounds->unreported = true;
	rounds->unsaved |= news != CAUSE_TIME;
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
	bool asked, reconfigured;
	cause_t news;

	if (rounds->stopped)
		return;
	if (!rounds->loaded) {
		if (!scan(rounds, SCAN_PARTITIONS))
			return;
		state_file_load(rounds->balancer);
		rounds->loaded = true;
	}
	news = news_of(rounds);
	asked = is_asked(rounds, now);
	reconfigured =
		*rounds->configuration != rounds->balancer->configuration;
	if (asked || reconfigured ||
	    now >= rounds->round_at[MIN(news, rounds->owed)])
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
	audit_finish();
	passes_free(rounds->passes);
	balancer_free(rounds->balancer);
	xfree(rounds);
}
