#include "plugin/journal.h"

enum {
	STATE_SECONDS = 10,
	PERIODS_BETWEEN_REPEATS = 30,
	/* Moves that journal_rule_refusals() looks at in one call, and its
	 * depth */
	REFUSALS_PER_CALL = 4096,
	REFUSAL_DEPTH = 256
};

static const double NOTABLE_PHI = 0.02;

_Static_assert(REASON_COUNT <= 64, "an entry has one bit for each reason");

void journal_move(const char *event, const attempt_t *attempt,
		  const move_record_t *move)
{
	const job_record_t *job = attempt->job;
	char task[48] = "";

	if (job->array_job_id && job->array_task_id != NO_VAL)
		snprintf(task, sizeof(task), " task=%u_%u", job->array_job_id,
			 job->array_task_id);
	say("%s JobId=%u from=%s to=%s cpus=%.0f waited=%.0fs "
	    "donor_level=%.0f%% t2=%.0f%% receiver_level=%.0f%% t1=%.0f%%%s",
	    event, move->job_id, attempt->home->name, attempt->receiver->name,
	    move->cpus, move->waited, 100 * move->donor_level, 100 * move->t2,
	    100 * move->receiver_level, 100 * move->t1, task);
}

/* Returns whether this is the first time. */
static bool tell_once(balancer_t *balancer, const move_t *move, reason_t reason)
{
	entry_t *entry = balancer_entry(balancer, move->job->id);
	uint64_t bit = (uint64_t) 1 << reason;
	array_entry_t *array;
	bool told = entry->told & bit;

	entry->told |= bit;
	if (told ||
	    !(array = ledger_find_array(&balancer->ledger, entry->job_id)))
		return !told;
	told = array->told & bit;
	array->told |= bit;
	return !told;
}

/* Every job passes through some of these on its way to an ordinary start. */
static bool is_worth_telling(const move_t *move, reason_t reason)
{
	if (reason == REASON_NONE || reason == REASON_CHANGED)
		return false;
	return move->job->failed_at_home ||
	       (move->to >= 0 && reason != REASON_STARTS_AT_HOME);
}

void journal_refusal(balancer_t *balancer, const move_t *move,
		     const verdict_t *verdict)
{
	if (!is_worth_telling(move, verdict->reason) ||
	    !tell_once(balancer, move, verdict->reason))
		return;
	balancer->counters.refusals[verdict->reason]++;
	if (balancer->settings->log == LOG_DECISIONS)
		say("skip JobId=%u to=%s reason=%s%s",
		    balancer_entry(balancer, move->job->id)->job_id,
		    move->to < 0 ? "*"
				 : balancer->layout.partitions[move->to].name,
		    reason_code(verdict->reason), verdict->detail);
}

static reason_t reason_in_full(const balancer_t *balancer, const move_t *move,
			       reason_t reason)
{
	if (reason == REASON_ABOVE_T1 && move->job->need.gpus > 0 &&
	    balancer->layout.partitions[move->to].largest.gpus <= 0)
		return REASON_FEATURES;
	return move->job->pinned ? balancer_entry(balancer, move->job->id)->stay
				 : reason;
}

verdict_t journal_rule_verdict(const balancer_t *balancer, const move_t *move,
			       reason_t reason)
{
	int index = move->to < 0 ? move->from : move->to;
	const partition_view_t *view = &balancer->views[index];
	const partition_settings_t *settings =
		&balancer->settings->partitions[index];
	verdict_t verdict = { .reason =
				      reason_in_full(balancer, move, reason) };
	char *detail = verdict.detail + 1;
	size_t size = sizeof(verdict.detail) - 1;
	char limit[SECONDS_TEXT];

	if (verdict.reason == REASON_BELOW_T2)
		snprintf(detail, size, "level=%.0f%% t2=%.0f%%",
			 100 * rule_level(view),
			 100 * rule_t2_for(balancer->settings, balancer->views,
					   balancer->now, move));
	else if (verdict.reason == REASON_ABOVE_T1 ||
		 verdict.reason == REASON_MAX_LEND)
		rule_room_detail(settings, view, move->job->need, detail, size);
	else if (verdict.reason == REASON_GUEST_TIME)
		snprintf(detail, size, "limit=%s max=%.0fs",
			 spell_seconds(limit, move->job->limit),
			 settings->max_guest_time);
	else if (verdict.reason == REASON_NOT_NEIGHBOUR)
		snprintf(detail, size, "v=%d",
			 balancer->views[move->from].knobs.neighbours);
	if (*detail)
		verdict.detail[0] = ' ';
	return verdict;
}

static void hear_rule(void *context, const move_t *move, reason_t reason)
{
	balancer_t *balancer = context;
	verdict_t verdict;

	if (!move->job->tasks || !reason ||
	    (balancer_entry(balancer, move->job->id)->told >>
		     reason_in_full(balancer, move, reason) &
	     1))
		return;
	verdict = journal_rule_verdict(balancer, move, reason);
	journal_refusal(balancer, move, &verdict);
}

void journal_rule_refusals(balancer_t *balancer)
{
	int count = balancer->layout.partition_count;
	size_t looked_at = 0;

	for (int i = 0; i < count && looked_at < REFUSALS_PER_CALL; i++) {
		int donor = balancer->next_to_tell++ % count;
		int routes = balancer->settings->partitions[donor].give_count;

		looked_at += routes * MIN(balancer->views[donor].queue_length,
					  REFUSAL_DEPTH);
		if (routes)
			rule_explain(balancer->rule, balancer->views,
				     balancer->now, donor, REFUSAL_DEPTH,
				     hear_rule, balancer);
	}
}

void journal_states(balancer_t *balancer)
{
	for (int i = 0; i < balancer->layout.partition_count; i++) {
		const partition_view_t *view = &balancer->views[i];
		knobs_t knobs = balancer->census[i].in_force;
		logged_t *logged = &balancer->logged[i];
		const char *state = balancer_state(balancer, i);
		const char *before = logged->state ? logged->state : "neutral";

		/* Nodes that have yet to register, just after a start */
		if (!logged->state && view->up && view->capacity.cpus <= 0 &&
		    !view->queue_length)
			continue;
		/* Going down is always news: the partition's routes are
		 * skipped. */
		if (!balancer_is_routed(balancer, i) ||
		    !strcmp(state, before) ||
		    (view->up &&
		     balancer->now - logged->state_at < STATE_SECONDS))
			continue;
		say("state partition=%s from=%s to=%s level=%.0f%% t1=%.0f%% "
		    "t2=%.0f%%%s",
		    balancer->layout.partitions[i].name, before, state,
		    100 * rule_level(view), 100 * knobs.t1, 100 * knobs.t2,
		    view->up ? "" : " routes=skipped");
		/* The first line only says where things stand. */
		logged->state_at = logged->state ? balancer->now : 0;
		logged->state = state;
	}
}

static bool is_news(const balancer_t *balancer, const logged_t *logged,
		    knobs_t knobs, double phi)
{
	return fabs(phi - logged->phi) >= NOTABLE_PHI ||
	       knobs.t1 != logged->knobs.t1 || knobs.t2 != logged->knobs.t2 ||
	       knobs.neighbours != logged->knobs.neighbours ||
	       balancer->now - logged->tune_at >=
		       PERIODS_BETWEEN_REPEATS *
			       balancer->settings->tune_period;
}

void journal_tuning(balancer_t *balancer, double solve_seconds)
{
	for (int i = 0; i < balancer->layout.partition_count; i++) {
		knobs_t knobs = balancer->census[i].in_force;
		logged_t *logged = &balancer->logged[i];
		double phi = balancer->tuned[i].phi;

		if (!balancer_is_routed(balancer, i) ||
		    !is_news(balancer, logged, knobs, phi))
			continue;
		say("tune partition=%s phi=%.2f cluster_phi=%.2f t1=%.0f%% "
		    "t2=%.0f%% v=%d solve_ms=%.1f model=%s",
		    balancer->layout.partitions[i].name, phi,
		    balancer->cluster_phi, 100 * knobs.t1, 100 * knobs.t2,
		    knobs.neighbours, 1000 * solve_seconds,
		    balancer_model(balancer->tuned[i].status));
		logged->tune_at = balancer->now;
		logged->knobs = knobs;
		logged->phi = phi;
	}
}

void journal_observed(balancer_t *balancer)
{
	const observed_t *observed = &balancer->observed;
	observed_t *logged = &balancer->observed_logged;

	if (observed->would_move == logged->would_move &&
	    observed->started == logged->started)
		return;
	say("observed would_move=%.0f started=%.0f wait_mean=%.0fs",
	    observed->would_move, observed->started,
	    observed->waited / fmax(observed->started, 1));
	*logged = *observed;
}
