#include "plugin/move/return_home.h"

#include "plugin/move/guest_marker.h"
#include "plugin/move/job_record.h"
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
	if ((job->node_bitmap || job->batch_host) && job->restart_cnt)
		batch_requeue_fini(job);
}

/*
 * Any look at the job in the receiver gave it the memory and CPUs that it would
 * get there. Slurm's check undoes that, but not in a partition that is down.
 */
static void apply_rules_of_memory(job_record_t *job)
{
	part_record_t *home = job->part_ptr, as_if_up = *home;

	as_if_up.state_up = PARTITION_UP;
	/* Or Slurm might reallocate the list of members that both share. */
	as_if_up.allow_groups = NULL;
	job->part_ptr = &as_if_up;
	job_limits_check(&job, false);
	job->part_ptr = home;
}

static void send_home(job_record_t *job, part_record_t *home,
		      slurmdb_assoc_rec_t *association)
{
	compat_count_submit(job, false);
	/* Slurm counts it as accruing again when it next looks at the job. */
	if (!(job->bit_flags & JOB_ACCRUE_OVER))
		acct_policy_remove_accrue_time(job, false);
	record_set_partition(job, home, association);
	compat_count_submit(job, true);
	marker_restore_sharing(job);
	job->billable_tres = NO_VAL;
	job->start_time = 0;
	xfree(job->sched_nodes);
	apply_rules_of_memory(job);
	/* priority/basic would put it at the back, and knows no partitions. */
	if (job->priority &&
	    !xstrcmp(slurm_conf.priority_type, "priority/multifactor"))
		set_job_prio(job);
	/* Ends a yielding backfill cycle, which could start it where it was. */
	if (slurmctld_diag_stats.bf_active &&
	    job->details->begin_time <= time(NULL))
		last_part_update = MAX(time(NULL), last_part_update + 1);
}

/* A failed launch or prolog ends in a requeue too. */
static void note_quick_return(const cluster_t *cluster, route_stats_t *routes,
			      const job_record_t *job, int home, int receiver)
{
	const move_record_t *move = route_stats_find_move(routes, job->job_id);
	const partition_t *partitions = cluster->layout.partitions;

	if (move && receiver >= 0 &&
	    cluster->now - move->at <= QUICK_FAILURE_SECONDS)
		route_stats_guest_ended(routes, &partitions[home],
					&partitions[receiver], job->user_id,
					true, cluster->now);
}

static void settle(const cluster_t *cluster, route_stats_t *routes,
		   cached_job_t *entry)
{
	job_record_t *job = find_job_record(entry->job_id);
	slurmdb_assoc_rec_t *association = NULL;
	size_t length;
	const char *name = job ? guest_home(job, &length) : NULL;
	int home = name ? layout_find(&cluster->layout, name, length) : -1;
	const char *why_not = NULL;

	if (!name || !IS_JOB_PENDING(job) || !job->part_ptr)
		return;
	if (IS_JOB_COMPLETING(job)) {
		pause_while_completing(entry, job);
		return;
	}
	finish_requeue(entry, job);
	if (entry->moved_by_hand || job->part_ptr_list || !job->restart_cnt ||
	    layout_index_of(&cluster->layout, job->part_ptr, -1) !=
		    entry->partition)
		why_not = reason_code(REASON_CHANGED);
	else if (home < 0)
		why_not = reason_code(REASON_HOME_DOWN);
	else if (!record_find_association(
			 job, cluster->layout.partitions[home].record,
			 &association))
		why_not = reason_code(REASON_ASSOCIATION);

	if (why_not) {
		say("stay JobId=%u partition=%s reason=%s", job->job_id,
		    job->partition, why_not);
	} else {
		say("return JobId=%u from=%s to=%s", job->job_id,
		    job->partition, cluster->layout.partitions[home].name);
		note_quick_return(cluster, routes, job, home, entry->partition);
		send_home(job, cluster->layout.partitions[home].record,
			  association);
		route_stats_add_return(routes);
	}
	marker_clear(job);
	if (!why_not)
		audit_return(job);
	job_cache_forget_move(entry);
	compat_report_job(job);
	last_job_update = time(NULL);
	schedule_job_save();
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
