#include "plugin/homecoming.h"

#include "plugin/audit.h"
#include "plugin/marker.h"
#include "plugin/record.h"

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
static void pause_while_completing(entry_t *entry, job_record_t *job)
{
	time_t *begin = &job->details->begin_time, now = time(NULL);

	/* Slurm is about to do this too, but would then record the new time. */
	if (!compat_is_recorded(job))
		jobacct_storage_g_job_start(acct_db_conn, job);
	if (compat_is_recorded(job) &&
	    (*begin <= now || *begin == entry->paused_until))
		*begin = entry->paused_until = now + requeue_pause();
}

static void finish_requeue(entry_t *entry, job_record_t *job)
{
	/* Slurm's own pause begins only now. */
	if (entry->paused_until &&
	    job->details->begin_time == entry->paused_until)
		job->details->begin_time = time(NULL) + requeue_pause();
	entry->paused_until = 0;
	/* What it left out would keep the guest's run and its next in one row.
	 */
	if (job->node_bitmap && job->restart_cnt)
		batch_requeue_fini(job);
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
	job_limits_check(&job, false);
	/* priority/basic would put it at the back, and knows no partitions. */
	if (job->priority &&
	    !xstrcmp(slurm_conf.priority_type, "priority/multifactor"))
		set_job_prio(job);
	/* A yielding backfill cycle could start it where it was: end that
	 * cycle. */
	if (slurmctld_diag_stats.bf_active &&
	    job->details->begin_time <= time(NULL))
		last_part_update = MAX(time(NULL), last_part_update + 1);
}

/* A failed launch or prolog ends in a requeue too. */
static void note_quick_return(balancer_t *balancer, const job_record_t *job,
			      int home, int receiver)
{
	const move_record_t *move =
		traffic_find_move(&balancer->traffic, job->job_id);
	const partition_t *partitions = balancer->layout.partitions;

	if (move && receiver >= 0 &&
	    balancer->now - move->at <= QUICK_FAILURE_SECONDS)
		traffic_guest_ended(&balancer->traffic, &partitions[home],
				    &partitions[receiver], job->user_id, true,
				    balancer->now);
}

static void settle(balancer_t *balancer, entry_t *entry)
{
	job_record_t *job = find_job_record(entry->job_id);
	slurmdb_assoc_rec_t *association = NULL;
	size_t length;
	const char *name = job ? marker_home(job, &length) : NULL;
	int home = name ? layout_find(&balancer->layout, name, length) : -1;
	const char *why_not = NULL;

	if (!name || !IS_JOB_PENDING(job) || !job->part_ptr)
		return;
	if (IS_JOB_COMPLETING(job)) {
		pause_while_completing(entry, job);
		return;
	}
	finish_requeue(entry, job);
	if (entry->moved_by_hand || job->part_ptr_list || !job->restart_cnt ||
	    layout_index_of(&balancer->layout, job->part_ptr, -1) !=
		    entry->partition)
		why_not = reason_code(REASON_CHANGED);
	else if (home < 0)
		why_not = reason_code(REASON_HOME_DOWN);
	else if (!record_find_association(
			 job, balancer->layout.partitions[home].record,
			 &association))
		why_not = reason_code(REASON_ASSOCIATION);

	if (why_not) {
		say("stay JobId=%u partition=%s reason=%s", job->job_id,
		    job->partition, why_not);
	} else {
		say("return JobId=%u from=%s to=%s", job->job_id,
		    job->partition, balancer->layout.partitions[home].name);
		note_quick_return(balancer, job, home, entry->partition);
		send_home(job, balancer->layout.partitions[home].record,
			  association);
		balancer->counters.returns++;
	}
	marker_clear(job);
	if (!why_not)
		audit_return(job);
	entry->was_guest = entry->moved_by_hand = false;
	compat_report_job(job);
	last_job_update = time(NULL);
	schedule_job_save();
}

void homecoming_run(balancer_t *balancer)
{
	if (!balancer->requeued.count)
		return;
	counted_lock(&balancer->counters, HOLD_WRITE);
	if (layout_attach(&balancer->layout)) {
		array_each (index, balancer->requeued) {
			if (compat_accounting_is_closing())
				break;
			settle(balancer, balancer_entry(balancer, *index));
			if (stopwatch() - balancer->counters.locked_at >
			    HOLD_SECONDS)
				break;
		}
	}
	counted_unlock(&balancer->counters, HOLD_WRITE);
}
