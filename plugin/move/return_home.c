#include "plugin/move/return_home.h"

#include "plugin/move/guest_marker.h"
#include "plugin/move/job_record.h"
#include "plugin/move/new_place.h"
#include "plugin/move/recalled_guest.h"
#include "plugin/move/record_audit.h"
#include "plugin/scan/guest_home.h"

/* The next scan finds the rest again. */
static const double HOLD_SECONDS = 0.005;

/* How long Slurm makes a requeued job wait before it may start again. */
static time_t requeue_pause(void)
{
	static const char key[] = "cred_expire=";
	const char *expiry = xstrcasestr(slurm_conf.authinfo, key);
	long delay = scheduler_parameter("requeue_delay=");

	if (delay <= 0)
		delay = expiry ? strtol(expiry + strlen(key), NULL, 10) : 120;
	return delay + 1;
}

/*
 * A guest cannot go home until its nodes have let go of it. If one of them is
 * set down meanwhile, Slurm leaves the pause out, and would start it where it
 * is.
 */
static void pause_while_completing(cached_job_t *entry, job_record_t *job)
{
	time_t *begin = &job->details->begin_time, now = time(NULL);

	/* Slurm is about to do this too, but would then record the new time. */
	if (!compat_is_recorded(job))
		jobacct_storage_g_job_start(acct_db_conn, job);
	if (compat_is_recorded(job) &&
	    (*begin <= now || *begin == entry->return_home.paused_until))
		*begin = entry->return_home.paused_until =
			now + requeue_pause();
}

static void finish_requeue(cached_job_t *entry, job_record_t *job)
{
	/* Slurm's own pause begins only now. */
	if (entry->return_home.paused_until &&
	    job->details->begin_time == entry->return_home.paused_until)
		job->details->begin_time = time(NULL) + requeue_pause();
	entry->return_home.paused_until = 0;
	/*
	 * Without this, the guest's run and its next would share a row. Slurm
	 * drops the bitmap as soon as it tries to start the job again.
	 */
	if (!(job->node_bitmap || job->batch_host) || !job->restart_cnt)
		return;
	/* Backfill may have put its estimate of the next start there. */
	if (entry->started || job->start_time > job->end_time)
		job->start_time = entry->started;
	batch_requeue_fini(job);
}

/* A failed launch or prolog ends in a requeue too. */
static void note_return(const cluster_t *cluster, route_stats_t *routes,
			const job_record_t *job, int home, bool is_recalled)
{
	const move_record_t *move = route_stats_find_move(routes, job->job_id);
	const partition_t *partitions = cluster->layout.partitions;
	const char *name = guest_text(job, RECEIVER_VARIABLE);
	int receiver =
		name ? layout_named(&cluster->layout, name)
		     : layout_index_of(&cluster->layout, job->part_ptr, -1);

	say("return JobId=%u from=%s to=%s%s", job->job_id,
	    name ? name : job->partition, partitions[home].name,
	    is_recalled ? " recalled=yes" : "");
	route_stats_add_return(routes);
	if (receiver < 0)
		return;
	if (is_recalled)
		route_stats_add_recall(routes, &partitions[home],
				       &partitions[receiver]);
	else if (move && cluster->now - move->at <= QUICK_FAILURE_SECONDS)
		route_stats_guest_ended(routes, &partitions[home],
					&partitions[receiver], job->user_id,
					true, cluster->now);
}

/* Returns what keeps it where it is. */
static reason_t send_home(const cluster_t *cluster, route_stats_t *routes,
			  const cached_job_t *entry, job_record_t *job,
			  bool is_recalled)
{
	const layout_t *layout = &cluster->layout;
	const char *named = guest_text(job, NAMED_VARIABLE);
	slurmdb_assoc_rec_t *association = NULL;
	size_t length;
	const char *name = guest_home(job, &length);
	int home = layout_find(layout, name, length);

	if (entry->moved_by_hand || job->part_ptr_list || !job->restart_cnt ||
	    layout_index_of(layout, job->part_ptr, -1) != entry->partition)
		return REASON_CHANGED;
	while (home < 0 && named && *named) {
		home = layout_find(layout, named, strcspn(named, ","));
		if (home < 0)
			named += strcspn(named, ",") + !!strchr(named, ',');
	}
	if (home < 0)
		return REASON_HOME_DOWN;
	if (!record_find_association(job, layout->partitions[home].record,
				     &association))
		return REASON_ASSOCIATION;
	note_return(cluster, routes, job, home, is_recalled);
	place_wait_in(job, named ? named : layout->partitions[home].name,
		      association);
	marker_restore_sharing(job);
	place_forget_the_old(job);
	return REASON_NONE;
}

static void settle_guest(const cluster_t *cluster, route_stats_t *routes,
			 cached_job_t *entry, job_record_t *job)
{
	bool is_recalled;
	reason_t why_not;

	if (IS_JOB_COMPLETING(job)) {
		entry->return_home.was_completing = true;
		entry->preempted |= job->preempt_time != 0;
		pause_while_completing(entry, job);
		return;
	}
	is_recalled = was_recalled(cluster, entry, job);
	finish_requeue(entry, job);
	why_not = send_home(cluster, routes, entry, job, is_recalled);
	if (why_not)
		say("stay JobId=%u partition=%s reason=%s", job->job_id,
		    job->partition, reason_code(why_not));
	marker_clear(job);
	recall_note_return(job, is_recalled);
	if (!why_not)
		audit_return(job);
	job_cache_forget_move(entry);
	compat_report_job(job);
	last_job_update = time(NULL);
	schedule_job_save();
}

static void settle(const cluster_t *cluster, route_stats_t *routes,
		   cached_job_t *entry)
{
	job_record_t *job = find_job_record(entry->job_id);
	size_t length;

	if (!job || !job->part_ptr)
		return;
	if (!guest_home(job, &length))
		recall_keep_age(job);
	else if (IS_JOB_PENDING(job))
		settle_guest(cluster, routes, entry, job);
}

void return_guests_home(cluster_t *cluster, locks_t *locks,
			route_stats_t *routes)
{
	if (!cluster->requeued.count)
		return;
	locks_take(locks, WRITE_LOCK);
	if (!slurmctld_config.shutdown_time &&
	    layout_attach(&cluster->layout)) {
		array_each (index, cluster->requeued) {
			settle(cluster, routes, cluster_job(cluster, *index));
			if (locks_are_due(locks, HOLD_SECONDS))
				break;
		}
	}
	locks_release(locks);
}
