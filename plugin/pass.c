#include "plugin/pass.h"

#include "model/patience.h"
#include "model/recall.h"
#include "plugin/move/prefilter.h"
#include "plugin/move/refusal_cache.h"
#include "plugin/move/try_move.h"
#include "plugin/report/job_notes.h"

/* For a pass in all, and for a stretch of it that starts no job. */
static const double PASS_SECONDS = 4, FRUITLESS_SECONDS = 0.02;

/* Patience is a matter of hours, so it gets little of a core. */
static const double PATIENCE_SECONDS = 2, PATIENCE_SHARE = 0.001;

/* For telling users why they wait */
static const double REVIEW_SECONDS = 1, REVIEW_SHARE = 0.001,
		    SAVING_SECONDS = 60, LONGEST_PAUSE_SECONDS = 120;

struct passes {
	double patience_at, review_at; /* by the stopwatch */
	job_notes_t notes;
	refusals_t *refusals;
	prefilter_t prefilter;
};

typedef struct {
	passes_t *passes;
	modules_t *modules;
	lock_slice_t slice;

	double began, last_move; /* in CPU time */
	bool has_begun, cut_short;
} pass_t;

passes_t *passes_create(void)
{
	passes_t *passes = xmalloc(sizeof(*passes));

	passes->refusals = refusals_create();
	return passes;
}

void passes_free(passes_t *passes)
{
	refusals_free(passes->refusals);
	prefilter_free(&passes->prefilter);
	xfree(passes);
}

void passes_follow_partitions(passes_t *passes, const cluster_t *cluster)
{
	prefilter_follow_partitions(&passes->prefilter, cluster);
}

static move_record_t describe(const cluster_t *cluster, const move_t *move,
			      const job_record_t *job, double cpus)
{
	const partition_view_t *donor = &cluster->views[move->from],
			       *receiver = &cluster->views[move->to];
	time_t now = time(NULL);

	return (move_record_t){
		.job_id = job->job_id,
		.at = now,
		.cpus = cpus,
		.waited = fmax(now - move->job->eligible, 0),
		.donor_level = rule_level(donor),
		.t2 = rule_t2_for(cluster->config.settings, cluster->views,
				  cluster->now, move),
		.receiver_level = rule_level(receiver),
		.t1 = rule_effective_knobs(receiver->knobs).t1,
	};
}

static void book_guest(modules_t *modules, const move_t *move,
		       const attempt_t *attempt)
{
	move_record_t record = describe(&modules->cluster, move, attempt->job,
					attempt->job->total_cpus);

	cluster_book_guest(&modules->cluster, move, attempt->job);
	route_stats_add_move(&modules->routes, attempt->home, attempt->owner,
			     &record);
	log_move("move", attempt->job, attempt->home->name,
		 attempt->owner->name, attempt->receiver->name, &record);
}

static void book_second_queue(modules_t *modules, const move_t *move,
			      const attempt_t *attempt)
{
	move_record_t record = describe(&modules->cluster, move, attempt->job,
					attempt->held.cpus);

	cluster_book_second_queue(&modules->cluster, move, attempt->job);
	second_queues_add(&modules->second_queues, attempt, &record);
	log_queue(attempt, &record);
}

static void book_would_be_guest(modules_t *modules, const move_t *move,
				const attempt_t *attempt)
{
	move_record_t record = describe(&modules->cluster, move, attempt->job,
					attempt->held.cpus);

	observe_move(&modules->observe, &modules->cluster, move, attempt->job,
		     attempt->held, record.at);
	log_move("would_move", attempt->job, attempt->home->name,
		 attempt->owner->name, attempt->receiver->name, &record);
}

static verdict_t try_and_book(pass_t *pass, const move_t *move)
{
	modules_t *modules = pass->modules;
	bool for_real = !observe_is_on(&modules->cluster);
	double began = cpu_seconds(), took;
	attempt_t attempt;
	bool moved = try_move(&pass->slice, modules->quotes, move,
			      for_real ? TRY_FOR_REAL : TRY_DRY, &attempt);

	if (moved && !for_real)
		book_would_be_guest(modules, move, &attempt);
	else if (moved && move->way == WAY_START)
		book_guest(modules, move, &attempt);
	else if (moved)
		book_second_queue(modules, move, &attempt);
	took = cpu_seconds() - began;
	if (moved) {
		pass->last_move = began + took;
		modules->tries.start_seconds += took;
	} else {
		modules->tries.probes++;
		modules->tries.probe_seconds += took;
	}
	return attempt.verdict;
}

static verdict_t judge(pass_t *pass, const move_t *move, uid_t user)
{
	const cluster_t *cluster = &pass->modules->cluster;
	const partition_t *partitions = cluster->layout.partitions;
	refusals_t *refusals = pass->passes->refusals;
	uint64_t key = refusals_key(cluster, move);
	const verdict_t *known =
		refusals_find(refusals, cluster, key, move->to);
	verdict_t verdict;

	if (known)
		return *known;
	if (route_stats_closed_for(&pass->modules->routes,
				   &partitions[move->from],
				   &partitions[move->to], user, cluster->now))
		return (verdict_t){ .reason = REASON_ROUTE_CLOSED };
	verdict = try_and_book(pass, move);
	if (verdict.reason)
		refusals_add(refusals, cluster, key, move->to, &verdict);
	return verdict;
}

static reason_t start(void *context, const move_t *move)
{
	pass_t *pass = context;
	const cluster_t *cluster = &pass->modules->cluster;
	prefilter_t *prefilter = &pass->passes->prefilter;
	cached_job_t *entry = cluster_job(cluster, move->job->id);
	verdict_t verdict = { .reason = REASON_NO_NODES };

	if (!pass->has_begun)
		pass->last_move = cpu_seconds();
	pass->has_begun = true;
	if (move->way == WAY_PATIENCE ||
	    prefilter_admits(prefilter, &pass->slice, entry, move->to)) {
		verdict = judge(pass, move, entry->user);
		/* Unless the rule will ask again, and withhold less. */
		if (!(rule_allowance_for(verdict.reason) & move->withheld &
		      ~recall_withheld(move->job)))
			log_refusal(&pass->modules->log, cluster, move,
				    &verdict);
	}
	prefilter_note_turn(prefilter, entry, !verdict.reason);
	return verdict.reason;
}

static bool exhausted(void *context)
{
	pass_t *pass = context;
	double now;

	lock_slice_yield(&pass->slice);
	/* However slow the way here was, one job gets its turn. */
	if (!pass->has_begun)
		return false;
	now = cpu_seconds();
	pass->cut_short |=
		pass->slice.stale ||
		second_queues_have_news(&pass->modules->second_queues,
					&pass->modules->cluster,
					&pass->modules->locks) ||
		now - pass->began > PASS_SECONDS ||
		now - pass->last_move > FRUITLESS_SECONDS ||
		(!lock_slice_is_open(&pass->slice) &&
		 config_is_crowded(&pass->modules->cluster.config));
	return pass->cut_short;
}

static double expected_start(void *context, const move_t *move)
{
	pass_t *pass = context;
	modules_t *modules = pass->modules;
	attempt_t attempt;
	time_t start;

	if (cpu_seconds() - pass->began > PASS_SECONDS)
		return move->to == move->from ? -INFINITY : INFINITY;
	if (move->to == move->from) {
		start = try_start_at_home(&pass->slice, move);
		return start == NEVER ? INFINITY : start;
	}
	if (try_move(&pass->slice, modules->quotes, move, TRY_DRY, &attempt))
		return attempt.verdict.start;
	log_refusal(&modules->log, &modules->cluster, move, &attempt.verdict);
	return INFINITY;
}

static void give_turns(pass_t *pass, const rule_host_t *host)
{
	cluster_t *cluster = &pass->modules->cluster;
	double began = stopwatch(), cost = -cpu_seconds();

	if (began < pass->passes->patience_at || observe_is_on(cluster) ||
	    pass->slice.stale || config_is_crowded(&cluster->config))
		return;
	patience_pass(cluster->config.settings, cluster->views, cluster->now,
		      host);
	cost += cpu_seconds();
	pass->passes->patience_at =
		began + fmax(PATIENCE_SECONDS, cost / PATIENCE_SHARE);
}

void passes_review(passes_t *passes, modules_t *modules, bool is_asked)
{
	lock_slice_t slice = { .cluster = &modules->cluster,
			       .locks = &modules->locks };
	double began = stopwatch(), cost = -cpu_seconds();

	if (!is_asked && (began < passes->review_at ||
			  config_is_crowded(&modules->cluster.config)))
		return;
	owner_delays_measure(&modules->delays, &slice);
	job_notes_review(&passes->notes, modules, &slice, passes->refusals);
	lock_slice_close(&slice);
	cost += cpu_seconds();
	modules->tries.review_seconds += cost;
	passes->review_at =
		fmax(began + REVIEW_SECONDS,
		     fmax(passes->review_at, began - SAVING_SECONDS) +
			     cost / REVIEW_SHARE);
	passes->review_at =
		fmin(passes->review_at, began + LONGEST_PAUSE_SECONDS);
}

bool pass_run(passes_t *passes, modules_t *modules)
{
	cluster_t *cluster = &modules->cluster;
	pass_t pass = { .passes = passes,
			.modules = modules,
			.slice = { .cluster = cluster,
				   .locks = &modules->locks },
			.began = cpu_seconds() };
	const rule_host_t host = { .start = start,
				   .exhausted = exhausted,
				   .expected_start = expected_start,
				   .context = &pass };

	prefilter_queues(&passes->prefilter, cluster);
	rule_pass(cluster->config.rule, cluster->views, cluster->now, &host);
	give_turns(&pass, &host);
	lock_slice_close(&pass.slice);
	if (pass.cut_short || pass.slice.stale)
		return false;
	prefilter_end_sweep(&passes->prefilter, cluster);
	return true;
}
