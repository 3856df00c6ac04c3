#include "plugin/report/job_notes.h"

#include "model/comment.h"
#include "model/predictor.h"
#include "plugin/move/guest_marker.h"
#include "plugin/scan/guest_home.h"

enum {
	NOTED_DEPTH = 32,
	/* For Slurm to start a job, or to say why not */
	UNTRIED_SECONDS = 5
};

static const double REVIEW_SECONDS = 0.02;

static void print_receivers(FILE *out, const cluster_t *cluster,
			    const obstacles_t *found, reason_t reason)
{
	bool is_first = true;

	array_each (route, found->routes) {
		if (route->verdict.reason != reason)
			continue;
		if (is_first)
			fprintf(out, " %s=", reason_code(reason));
		else
			fputc(',', out);
		comment_print_name(
			out, cluster->layout.partitions[route->move.to].name);
		is_first = false;
	}
}

/* Returns the words, each after a space, from malloc(); or NULL. */
static char *spell(const cluster_t *cluster, const obstacles_t *found)
{
	time_t guests_end = found->guests_end;
	char *words = NULL, when[32];
	size_t length;
	FILE *out = open_memstream(&words, &length);

	if (!out)
		return NULL;
	if (found->stay.reason && found->stay.reason != REASON_NO_ROUTE &&
	    cluster_settings(cluster, found->home)->give_count)
		fprintf(out, " %s=*", reason_code(found->stay.reason));
	for (int reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
		print_receivers(out, cluster, found, reason);
	if (guests_end && strftime(when, sizeof(when), "%FT%T",
				   localtime_r(&guests_end, &(struct tm){ 0 })))
		fprintf(out, " " NOTE_GUESTS_END "=%s", when);
	fclose(out);
	return words;
}

/* The next moment will tell, so the old note may stand until then. */
static bool is_in_flux(const obstacles_t *found)
{
	array_each (route, found->routes)
		if (route->verdict.reason == REASON_NONE ||
		    route->verdict.reason == REASON_CHANGED ||
		    route->verdict.reason == REASON_STARTS_AT_HOME)
			return true;
	return found->stay.reason == REASON_WOULD_MOVE;
}

/*
 * Slurm is not told of this as a change of the job: backfill would start over,
 * and a note is not worth saving.
 */
static void put_note(lock_slice_t *slice, cached_job_t *entry,
		     const char *words)
{
	uint32_t key = *words ? predictor_hash(words) : 0;
	job_record_t *job;

	if (key == entry->job_notes.key || !lock_slice_enter(slice))
		return;
	job = find_job_record(entry->job_id);
	if (!job || !IS_JOB_PENDING(job))
		return;
	marker_put_note(job, *words ? words + 1 : NULL);
	entry->job_notes.key = key;
	job_cache_doubt(entry);
}

static void review_job(modules_t *modules, lock_slice_t *slice,
		       refusals_t *refusals, const waiting_job_t *job)
{
	const cluster_t *cluster = &modules->cluster;
	cached_job_t *entry = cluster_job(cluster, job->id);
	obstacles_t found;
	char *words;

	if (!job->tasks || (!job->failed_at_home &&
			    cluster->now < job->eligible + UNTRIED_SECONDS))
		return;
	obstacles_find(&found, modules, slice, entry,
		       (obstacle_search_t){ NOTED_DEPTH, refusals });
	words = is_in_flux(&found) ? NULL : spell(cluster, &found);
	if (words)
		put_note(slice, entry, words);
	free(words);
	xfree(found.routes.items);
}

static bool takes_notes(const cluster_t *cluster, int partition)
{
	return cluster->config.settings->mode == MODE_ON &&
	       settings_is_routed(cluster_settings(cluster, partition));
}

void job_notes_review(job_notes_t *notes, modules_t *modules,
		      lock_slice_t *slice, refusals_t *refusals)
{
	const cluster_t *cluster = &modules->cluster;
	int count = cluster->layout.partition_count;
	double until = cpu_seconds() + REVIEW_SECONDS;

	for (int i = 0; i < count; i++) {
		int partition = notes->partition % count;
		const partition_view_t *view = &cluster->views[partition];

		while (takes_notes(cluster, partition) &&
		       notes->place < MIN(view->queue_length, NOTED_DEPTH)) {
			review_job(modules, slice, refusals,
				   &view->queue[notes->place++]);
			if (slice->stale || cpu_seconds() > until)
				return;
		}
		*notes = (job_notes_t){ .partition = partition + 1 };
	}
}

static void mark_front(cluster_t *cluster, bool is_in_front)
{
	for (int p = 0; p < cluster->layout.partition_count; p++) {
		const partition_view_t *view = &cluster->views[p];

		for (size_t i = 0; takes_notes(cluster, p) &&
				   i < MIN(view->queue_length, NOTED_DEPTH);
		     i++)
			cluster_job(cluster, view->queue[i].id)
				->job_notes.is_in_front = is_in_front;
	}
}

void job_notes_tidy(cluster_t *cluster, locks_t *locks)
{
	mark_front(cluster, true);
	array_each (index, cluster->noted) {
		cached_job_t *entry = cluster_job(cluster, *index);
		job_record_t *job;

		if (entry->job_notes.is_in_front)
			continue;
		if (locks->level == NO_LOCK)
			locks_take(locks, WRITE_LOCK);
		if ((job = find_job_record(entry->job_id)))
			marker_put_note(job, NULL);
		entry->job_notes.key = 0;
	}
	if (locks->level != NO_LOCK)
		locks_release(locks);
	mark_front(cluster, false);
}

void job_notes_erase_all(locks_t *locks)
{
	job_record_t *job;

	locks_take(locks, WRITE_LOCK);
	list_each (job, job_list) {
		if (job_has_note(job))
			schedule_job_save();
		marker_put_note(job, NULL);
	}
	locks_release(locks);
}
