#include "model/patience.h"

#include "model/recall.h"

enum {
	/* Under 5% of the 500 jobs that a backfill cycle tests by default. */
	MOST_IN_ALL = 24,
	/*
	 * Of a donor's jobs that may queue twice at one time. A long job holds
	 * up the receiver's own for far longer than the draining takes.
	 */
	PLACES_IF_LONG = 1,
	PLACES_IF_SHORT = 6,
	MOST_TRIED = 16
};

/* The share of the patience up to which a run, or a gain, is short. */
static const double SHORT = 0.125;

typedef struct {
	const settings_t *settings;
	partition_view_t *views;
	double now;
	const rule_host_t *host;
	int from;
	double patience; /* the least among its receivers */
} scene_t;

double patience_least(const settings_t *settings, int from)
{
	const partition_settings_t *home = &settings->partitions[from];
	double least = INFINITY;

	for (int i = 0; i < home->give_count; i++)
		least = fmin(least,
			     settings->partitions[home->give[i]].patience);
	return least;
}

static bool may_queue(const scene_t *scene, const move_t *move)
{
	const partition_settings_t *lender =
		&scene->settings->partitions[move->to];
	const partition_view_t *view = &scene->views[move->to];

	return view->up &&
	       scene->now >= move->job->eligible + lender->patience &&
	       move->job->limit <= lender->max_guest_time &&
	       !rule_queue_objection(lender, view, move->job->need, move->way);
}

/* In the receiver that would start it first, if that is well before home. */
static bool queue_twice(const scene_t *scene, waiting_job_t *job)
{
	int from = scene->from;
	const partition_settings_t *home = &scene->settings->partitions[from];
	const rule_host_t *host = scene->host;
	move_t move = { job, from, from, recall_withheld(job), WAY_PATIENCE };
	move_t best = move;
	double soonest = INFINITY;

	for (int i = 0; i < home->give_count; i++) {
		double start;

		move.to = home->give[i];
		if (!may_queue(scene, &move))
			continue;
		start = host->expected_start(host->context, &move);
		if (start < soonest) {
			soonest = start;
			best = move;
		}
	}
	move.to = from;
	if (best.to == from ||
	    soonest + SHORT * scene->patience >=
		    host->expected_start(host->context, &move) ||
	    host->start(host->context, &best))
		return false;
	view_add_incoming(&scene->views[best.to], job->need);
	job->queued_twice = true;
	return true;
}

/* The standings of a donor's jobs that queue twice. */
typedef struct {
	float standings[MOST_IN_ALL];
	int count;
} holders_t;

static void add_holder(holders_t *holders, const waiting_job_t *job)
{
	if (holders->count < MOST_IN_ALL)
		holders->standings[holders->count++] = job->standing;
}

/* One of under half its standing may wait there for days, and does not count.
 */
static bool has_place(const scene_t *scene, const holders_t *holders,
		      const waiting_job_t *job)
{
	int places = job->predicted <= SHORT * scene->patience ? PLACES_IF_SHORT
							       : PLACES_IF_LONG;

	for (int i = 0; i < holders->count; i++)
		places -= 2 * holders->standings[i] >= job->standing;
	return places > 0;
}

static bool is_overdue(const scene_t *scene, const waiting_job_t *job)
{
	return job->tasks && !job->pinned && !job->queued_twice &&
	       job->homes <= 1 && scene->now >= job->eligible + scene->patience;
}

/* Goes by the donor's own order. Returns how many it has queued, up to most. */
static int serve_donor(const scene_t *scene, int most)
{
	const partition_view_t *view = &scene->views[scene->from];
	waiting_job_t *end = view->queue + view->queue_length;
	holders_t holders = { .count = 0 };
	int tried = 0, queued = 0;

	for (const waiting_job_t *job = view->queue; job < end; job++)
		if (job->tasks && job->queued_twice)
			add_holder(&holders, job);
	for (waiting_job_t *job = view->queue;
	     job < end && tried < MOST_TRIED && queued < most; job++) {
		if (!is_overdue(scene, job))
			continue;
		tried++;
		if (has_place(scene, &holders, job) &&
		    queue_twice(scene, job)) {
			add_holder(&holders, job);
			queued++;
		}
	}
	return queued;
}

size_t patience_pass(const settings_t *settings, partition_view_t *views,
		     double now, const rule_host_t *host)
{
	scene_t scene = { settings, views, now, host, 0, 0 };
	int count = settings->partition_count, places = MOST_IN_ALL, queued = 0;

	for (int i = 0; i < count; i++)
		places -= views[i].incoming_count - views[i].preempting_count;
	for (int i = 0; i < count && queued < places; i++) {
		/* The donors take turns at having the first pick. */
		scene.from = (int) fmod(fabs(now) + i, count);
		scene.patience = patience_least(settings, scene.from);
		if (isfinite(scene.patience) && views[scene.from].up &&
		    views[scene.from].queue_length)
			queued += serve_donor(&scene, places - queued);
	}
	return queued;
}
