#include "plugin/rounds.h"

#include "plugin/files.h"
#include "plugin/move/record_audit.h"
#include "plugin/move/return_home.h"
#include "plugin/pass.h"
#include "plugin/report/explain.h"
#include "plugin/report/job_notes.h"
#include "plugin/report/metrics.h"
#include "plugin/report/state_file.h"
#include "plugin/report/status.h"
#include "plugin/scan/scan.h"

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
	modules_t modules;
	passes_t *passes;
	const char *stopped; /* why, if for good */
	bool loaded;
	unsigned rebuilds; /* of the cluster's copy, that all have followed */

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

rounds_t *rounds_create(const _Atomic unsigned *reconfigures)
{
	rounds_t *rounds = xmalloc(sizeof(*rounds));

	*rounds = (rounds_t){
		.modules.cluster.config.reconfigures = reconfigures,
		.owed = CAUSE_JOBS,
		.unheard = CAUSE_JOBS,
		.state = { .mode = 0600, .durable = true },
		.status = { .mode = 0600 },
		.metrics = { .mode = 0644 },
	};
	if (!tuning_init(&rounds->modules.tuning)) {
		xfree(rounds);
		return NULL;
	}
	rounds->modules.quotes = quotes_create();
	rounds->passes = passes_create();
	return rounds;
}

static cause_t stronger(cause_t a, cause_t b)
{
	return round_shares[a] > round_shares[b] ? a : b;
}

static double tune_period(const rounds_t *rounds)
{
	return rounds->modules.cluster.config.settings->tune_period;
}

static void tune(rounds_t *rounds)
{
	modules_t *modules = &rounds->modules;
	double probe_cost = (modules->tries.probe_seconds + PROBE_SECONDS) /
			    (modules->tries.probes + 1);
	double took =
		tuning_retune(&modules->tuning, &modules->cluster, probe_cost);

	log_tuning(&modules->log, &modules->cluster, &modules->tuning, took);
	rounds->tune_at =
		stopwatch() + fmax(tune_period(rounds), took / TUNER_SHARE);
}

static void report(rounds_t *rounds)
{
	double began = stopwatch(), cost = -cpu_seconds();

	status_write(&rounds->modules, &rounds->status, NULL);
	metrics_write(&rounds->modules, &rounds->metrics);
	cost += cpu_seconds();
	rounds->unreported = false;
	rounds->heartbeat_at = began + HEARTBEAT_SECONDS;
	rounds->report_at = began + fmax(1, cost / REPORT_SHARE);
}

static void save(rounds_t *rounds)
{
	double began = stopwatch();

	state_file_save(&rounds->modules, &rounds->state);
	log_observed(&rounds->modules.log, &rounds->modules.observe.totals);
	rounds->unsaved = false;
	rounds->save_at = began + fmin(SAVE_SECONDS, 5 * tune_period(rounds));
}

static void stop(rounds_t *rounds, scan_status_t status)
{
	rounds->stopped =
		status == SCAN_NO_MEMORY
			? "it ran out of memory"
			: "it was built for another layout of Slurm's records";
	complain("stopped: %s", rounds->stopped);
	status_write(&rounds->modules, &rounds->status, rounds->stopped);
}

static bool scan(rounds_t *rounds, scan_depth_t depth)
{
	modules_t *modules = &rounds->modules;
	audience_t audience = { &modules->tuning, &modules->observe,
				&modules->routes };
	scan_status_t status = scan_cluster(&modules->cluster, &modules->locks,
					    audience, depth);

	if (status != SCAN_DONE) {
		stop(rounds, status);
	} else if (rounds->rebuilds != modules->cluster.rebuilds) {
		rounds->rebuilds = modules->cluster.rebuilds;
		log_follow_partitions(&modules->log, &modules->cluster);
		owner_delays_follow_partitions(&modules->delays,
					       &modules->cluster);
		route_stats_follow_partitions(&modules->routes,
					      &modules->cluster);
		passes_follow_partitions(rounds->passes, &modules->cluster);
	}
	return status == SCAN_DONE;
}

static bool is_moving(const config_t *config)
{
	return config->settings->mode != MODE_OFF &&
	       config->settings->route_count;
}

static void balance(rounds_t *rounds, cause_t news)
{
	modules_t *modules = &rounds->modules;
	bool finished;

	log_states(&modules->log, &modules->cluster, &modules->tuning);
	finished = pass_run(rounds->passes, modules);
	log_rule_refusals(&modules->log, &modules->cluster);
	/* A pass that resumes skips jobs, which must hear the news later. */
	if (rounds->resuming)
		rounds->unheard = stronger(rounds->unheard, news);
	rounds->owed =
		finished ? rounds->unheard
			 : stronger(stronger(rounds->owed, news), CAUSE_STAMP);
	if (finished)
		rounds->unheard = CAUSE_TIME;
	rounds->resuming = !finished;
}

/* Starts are work that Slurm would do anyway, and the others pace themselves.
 */
static double charged_seconds(const modules_t *modules)
{
	return cpu_seconds() - modules->tries.start_seconds -
	       modules->tries.review_seconds - modules->tuning.solve_seconds;
}

static void pace(rounds_t *rounds, double began, double cost)
{
	const config_t *config = &rounds->modules.cluster.config;
	bool stand_back = config_is_crowded(config) || !is_moving(config);
	/* A requeued guest that is still ending must go home within its pause.
	 */
	double longest = rounds->modules.cluster.requeued.count
				 ? 1
				 : LONGEST_PAUSE_SECONDS;

	for (int cause = 0; cause < CAUSE_COUNT; cause++) {
		double at =
			fmax(rounds->round_at[cause], began - SAVING_SECONDS) +
			cost / round_shares[cause];

		if (stand_back || cause == CAUSE_TIME)
			at = fmax(at, began + 1);
		rounds->round_at[cause] = fmin(at, began + longest);
	}
}

static uint32_t job_events(void)
{
	const diag_stats_t *stats = &slurmctld_diag_stats;

	return GLANCE(stats->jobs_submitted) + GLANCE(stats->jobs_started) +
	       GLANCE(stats->jobs_completed) + GLANCE(stats->jobs_canceled) +
	       GLANCE(stats->jobs_failed);
}

/* Slurm's stamps are whole seconds, so one of the scan's second is news. */
static cause_t news_of(const rounds_t *rounds)
{
	time_t scanned = rounds->modules.cluster.now;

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
	modules_t *modules = &rounds->modules;
	const config_t *config = &modules->cluster.config;
	unsigned generation = config->generation;
	double began = stopwatch();
	double cost = -charged_seconds(modules);
	size_t queued;

	rounds->job_events = job_events();
	if (!scan(rounds, SCAN_JOBS))
		return;
	if (second_queues_tend(&modules->second_queues, &modules->cluster,
			       &modules->locks, &modules->routes) &&
	    !scan(rounds, SCAN_JOBS))
		return;
	return_guests_home(&modules->cluster, &modules->locks,
			   &modules->routes);
	if (began >= rounds->tune_at || generation != config->generation)
		tune(rounds);
	job_notes_tidy(&modules->cluster, &modules->locks);
	/* Before any move, since those leave the scan behind. */
	passes_review(rounds->passes, modules, asked);
	if (asked)
		explain_answer(modules);
	queued = modules->second_queues.tickets.count;
	if (is_moving(config))
		balance(rounds, news);
	else
		rounds->owed = CAUSE_TIME;
	pace(rounds, began, cost + charged_seconds(modules));
	/* A job that has just begun to queue twice may want to preempt. */
	if (modules->second_queues.tickets.count > queued)
		rounds->owed = CAUSE_JOBS;
	rounds->unreported = true;
	rounds->unsaved |= news != CAUSE_TIME;
}

static bool is_asked(rounds_t *rounds, double now)
{
	if (now < rounds->question_at)
		return false;
	rounds->question_at = now + QUESTION_SECONDS;
	return explain_is_asked(&rounds->modules);
}

static bool has_lost_nodes(const cluster_t *cluster)
{
	slurmctld_lock_t nodes = { .node = READ_LOCK };
	bool has_lost;

	if (!cluster->guests.count || GLANCE(last_node_update) < cluster->now)
		return false;
	lock_slurmctld(nodes);
	has_lost = cluster_has_lost_nodes(cluster);
	unlock_slurmctld(nodes);
	return has_lost;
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
		state_file_load(&rounds->modules);
		rounds->loaded = true;
	}
	news = news_of(rounds);
	asked = is_asked(rounds, now);
	reconfigured = config_is_outdated(&rounds->modules.cluster.config);
	if (asked || reconfigured ||
	    now >= rounds->round_at[stronger(news, rounds->owed)] ||
	    has_lost_nodes(&rounds->modules.cluster) ||
	    second_queues_have_news(&rounds->modules.second_queues,
				    &rounds->modules.cluster,
				    &rounds->modules.locks))
		run_round(rounds, news, asked);
	if (rounds->stopped)
		return;
	if (now >= rounds->heartbeat_at || reconfigured ||
	    (rounds->unreported && now >= rounds->report_at))
		report(rounds);
	if (rounds->unsaved && now >= rounds->save_at)
		save(rounds);
}

static void free_modules(modules_t *modules)
{
	cluster_free(&modules->cluster);
	tuning_free(&modules->tuning);
	observe_free(&modules->observe);
	route_stats_free(&modules->routes);
	quotes_free(modules->quotes);
	owner_delays_free(&modules->delays);
	log_free(&modules->log);
}

void rounds_finish(rounds_t *rounds)
{
	if (!rounds)
		return;
	/* The next scheduler may be another, which would never undo these. */
	second_queues_close(&rounds->modules.second_queues,
			    &rounds->modules.locks);
	if (rounds->loaded && !rounds->stopped) {
		job_notes_erase_all(&rounds->modules.locks);
		save(rounds);
		status_write(&rounds->modules, &rounds->status,
			     "slurmctld has unloaded it");
	}
	audit_finish();
	passes_free(rounds->passes);
	free_modules(&rounds->modules);
	xfree(rounds);
}
