#include "model/patience.h"

#include "model/recall.h"

/* Of each donor. Each job that queues twice takes from backfill's reach. */
enum {
	MOST_QUEUED_TWICE = 2,
	MOST_TRIED = 8
};

typedef struct {
	const settings_t *settings;
	partition_view_t *views;
	double now;
	const rule_host_t *host;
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

/* Fills oldest, the oldest first, and returns how many more may queue twice. */
static int find_oldest(const partition_view_t *view, double eligible_by,
		       waiting_job_t **oldest)
{
	int places = MOST_QUEUED_TWICE;

	for (size_t i = 0; i < view->queue_length; i++) {
		waiting_job_t *job = &view->queue[i];

		places -= job->tasks && job->queued_twice;
		if (!job->tasks || job->pinned || job->queued_twice ||
		    job->eligible > eligible_by)
			continue;
		for (int at = 0; job && at < MOST_TRIED; at++) {
			waiting_job_t *younger = oldest[at];

			if (younger && younger->eligible <= job->eligible)
				continue;
			oldest[at] = job;
			job = younger;
		}
	}
	return places;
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

/* In the receiver that would start it first, if that is sooner than at home. */
static bool queue_twice(const scene_t *scene, int from, waiting_job_t *job)
{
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
	    soonest >= host->expected_start(host->context, &move) ||
	    host->start(host->context, &best))
		return false;
	view_add_incoming(&scene->views[best.to], job->need);
	job->queued_twice = true;
	return true;
}

size_t patience_pass(const settings_t *settings, partition_view_t *views,
		     double now, const rule_host_t *host)
{
	const scene_t scene = { settings, views, now, host };
	size_t queued = 0;

	for (int from = 0; from < settings->partition_count; from++) {
		double patience = patience_least(settings, from);
		waiting_job_t *oldest[MOST_TRIED] = { 0 };
		int places;

		if (isinf(patience) || !views[from].up)
			continue;
		places = find_oldest(&views[from], now - patience, oldest);
		for (int i = 0; i < MOST_TRIED && oldest[i] && places > 0; i++)
			if (queue_twice(&scene, from, oldest[i])) {
				places--;
				queued++;
			}
	}
	return queued;
}
