#include "plugin/report/log.h"

#include "plugin/report/rule_verdict.h"
#include "plugin/scan/second_place.h"

enum {
	STATE_SECONDS = 10,
	PERIODS_BETWEEN_REPEATS = 30,
	/* For log_rule_refusals(): moves in one call, and its depth */
	REFUSALS_PER_CALL = 4096,
	REFUSAL_DEPTH = 256
};

static const double NOTABLE_PHI = 0.02;

_Static_assert(REASON_COUNT <= 64, "an entry has one bit for each reason");

void log_free(decision_log_t *log)
{
	xfree(log->partitions);
}

void log_follow_partitions(decision_log_t *log, const cluster_t *cluster)
{
	log->partitions =
		cluster_carry_over(cluster, log->partitions, sizeof(logged_t));
}

/* The end of a line about a job and the partition in which it is a guest. */
static char *task_and_via(const job_record_t *job, const char *receiver,
			  const char *door)
{
	char *text = xstrdup("");

	if (job->array_job_id && job->array_task_id != NO_VAL)
		xstrfmtcat(text, " task=%u_%u", job->array_job_id,
			   job->array_task_id);
	if (xstrcmp(receiver, door))
		xstrfmtcat(text, " via=%s", door);
	return text;
}

void log_move(const char *event, const job_record_t *job, const char *home,
	      const char *receiver, const char *door, const move_record_t *move)
{
	char *rest = task_and_via(job, receiver, door);

	say("%s JobId=%u from=%s to=%s cpus=%.0f waited=%.0fs "
	    "donor_level=%.0f%% t2=%.0f%% receiver_level=%.0f%% t1=%.0f%%%s",
	    event, move->job_id, home, receiver, move->cpus, move->waited,
	    100 * move->donor_level, 100 * move->t2, 100 * move->receiver_level,
	    100 * move->t1, rest);
	xfree(rest);
}

void log_queue(const attempt_t *attempt, const move_record_t *move)
{
	char *rest = task_and_via(attempt->job, attempt->owner->name,
				  attempt->receiver->name);

	say("queue JobId=%u from=%s to=%s why=%s waited=%.0fs%s", move->job_id,
	    attempt->home->name, attempt->owner->name, way_name(attempt->way),
	    move->waited, rest);
	xfree(rest);
}

void log_unqueue(const job_record_t *job, const char *receiver, reason_t reason)
{
	say("unqueue JobId=%u to=%s reason=%s", job->job_id, receiver,
	    reason_code(reason));
}

/* Returns whether this is the first time. */
static bool tell_once(const cluster_t *cluster, const move_t *move,
		      reason_t reason)
{
	cached_job_t *entry = cluster_job(cluster, move->job->id);
	uint64_t bit = (uint64_t) 1 << reason;
	cached_array_t *array;
	bool told = entry->log.told & bit;

	entry->log.told |= bit;
	if (told ||
	    !(array = job_cache_find_array(&cluster->jobs, entry->job_id)))
		return !told;
	told = array->log.told & bit;
	array->log.told |= bit;
	return !told;
}

/* Every job passes through some of these on its way to an ordinary start. */
static bool is_worth_telling(const move_t *move, reason_t reason)
{
	if (reason == REASON_NONE || reason == REASON_CHANGED ||
	    reason == REASON_QUEUED_TWICE)
		return false;
	return move->job->failed_at_home ||
	       (move->to >= 0 && reason != REASON_STARTS_AT_HOME);
}

void log_refusal(decision_log_t *log, const cluster_t *cluster,
		 const move_t *move, const verdict_t *verdict)
{
	if (!is_worth_telling(move, verdict->reason) ||
	    !tell_once(cluster, move, verdict->reason))
		return;
	log->refusals[verdict->reason]++;
	if (cluster->config.settings->log == LOG_DECISIONS)
		say("skip JobId=%u to=%s reason=%s%s",
		    cluster_job(cluster, move->job->id)->job_id,
		    move->to < 0 ? "*"
				 : cluster->layout.partitions[move->to].name,
		    reason_code(verdict->reason), verdict->detail);
}

typedef struct {
	decision_log_t *log;
	const cluster_t *cluster;
} hearing_t;

static void hear_rule(void *context, const move_t *move, reason_t reason)
{
	const hearing_t *hearing = context;
	const cluster_t *cluster = hearing->cluster;
	uint64_t told = cluster_job(cluster, move->job->id)->log.told;
	verdict_t verdict;

	if (!move->job->tasks || move->job->skipped || !reason ||
	    (told >> rule_verdict_reason(cluster, move, reason) & 1))
		return;
	verdict = rule_verdict(cluster, move, reason);
	log_refusal(hearing->log, cluster, move, &verdict);
}

void log_rule_refusals(decision_log_t *log, const cluster_t *cluster)
{
	int count = cluster->layout.partition_count;
	size_t looked_at = 0;

	for (int i = 0; i < count && looked_at < REFUSALS_PER_CALL; i++) {
		int donor = log->next_donor++ % count;
		int routes = cluster_settings(cluster, donor)->give_count;

		looked_at += routes * MIN(cluster->views[donor].queue_length,
					  REFUSAL_DEPTH);
		if (routes)
			rule_explain(cluster->config.rule, cluster->views,
				     cluster->now, donor, REFUSAL_DEPTH,
				     hear_rule, &(hearing_t){ log, cluster });
	}
}

void log_states(decision_log_t *log, const cluster_t *cluster,
		const tuning_t *tuning)
{
	for (int i = 0; i < cluster->layout.partition_count; i++) {
		const partition_view_t *view = &cluster->views[i];
		knobs_t knobs = tuning->in_force[i];
		logged_t *logged = &log->partitions[i];
		const char *state = tuning_state(tuning, cluster, i);
		const char *before = logged->state ? logged->state : "neutral";

		/* Nodes that have yet to register, just after a start */
		if (!logged->state && view->up && view->capacity.cpus <= 0 &&
		    !view->queue_length)
			continue;
		/* Going down is always news, since its routes are skipped. */
		if (!settings_is_routed(cluster_settings(cluster, i)) ||
		    !strcmp(state, before) ||
		    (view->up &&
		     cluster->now - logged->state_at < STATE_SECONDS))
			continue;
		say("state partition=%s from=%s to=%s level=%.0f%% t1=%.0f%% "
		    "t2=%.0f%%%s",
		    cluster->layout.partitions[i].name, before, state,
		    100 * rule_level(view), 100 * knobs.t1, 100 * knobs.t2,
		    view->up ? "" : " routes=skipped");
		/* The first line only says where things stand. */
		logged->state_at = logged->state ? cluster->now : 0;
		logged->state = state;
	}
}

static bool is_news(const cluster_t *cluster, const logged_t *logged,
		    knobs_t knobs, double phi)
{
	return fabs(phi - logged->phi) >= NOTABLE_PHI ||
	       knobs.t1 != logged->knobs.t1 || knobs.t2 != logged->knobs.t2 ||
	       knobs.neighbours != logged->knobs.neighbours ||
	       cluster->now - logged->tune_at >=
		       PERIODS_BETWEEN_REPEATS *
			       cluster->config.settings->tune_period;
}

void log_tuning(decision_log_t *log, const cluster_t *cluster,
		const tuning_t *tuning, double solve_seconds)
{
	for (int i = 0; i < cluster->layout.partition_count; i++) {
		knobs_t knobs = tuning->in_force[i];
		logged_t *logged = &log->partitions[i];
		double phi = tuning->partitions[i].phi;

		if (!settings_is_routed(cluster_settings(cluster, i)) ||
		    !is_news(cluster, logged, knobs, phi))
			continue;
		say("tune partition=%s phi=%.2f cluster_phi=%.2f t1=%.0f%% "
		    "t2=%.0f%% v=%d solve_ms=%.1f model=%s",
		    cluster->layout.partitions[i].name, phi,
		    tuning->cluster_phi, 100 * knobs.t1, 100 * knobs.t2,
		    knobs.neighbours, 1000 * solve_seconds,
		    tuning_status_name(tuning->partitions[i].status));
		logged->tune_at = cluster->now;
		logged->knobs = knobs;
		logged->phi = phi;
	}
}

void log_resume(decision_log_t *log, const observed_t *observed)
{
	log->observed = *observed;
}

void log_observed(decision_log_t *log, const observed_t *observed)
{
	observed_t *logged = &log->observed;

	if (observed->would_move == logged->would_move &&
	    observed->started == logged->started)
		return;
	say("observed would_move=%.0f started=%.0f wait_mean=%.0fs",
	    observed->would_move, observed->started,
	    observed->waited / fmax(observed->started, 1));
	*logged = *observed;
}
