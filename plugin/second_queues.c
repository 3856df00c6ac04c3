#include "plugin/second_queues.h"

#include "model/predictor.h"
#include "plugin/move/recalled_guest.h"
#include "plugin/move/job_record.h"
#include "plugin/move/record_audit.h"
#include "plugin/move/second_queue.h"
#include "plugin/move/start_guest.h"
#include "plugin/report/log.h"
#include "plugin/scan/eligibility.h"

/* For Slurm to start a job that preempts, beyond what its victims may take. */
enum {
	PREEMPTING_SECONDS = 120,
	RETRY_SECONDS = 5
};

/* The jobs that are left get their try in the next round. */
static const double HOLD_SECONDS = 0.01;

typedef struct {
	second_queues_t *queues;
	cluster_t *cluster;
	route_stats_t *routes;
	bool has_tried, has_started; /* any job */

	job_record_t *job;
	second_place_t place;
	ticket_t *ticket;   /* or NULL */
	int home, receiver; /* or -1 */
} case_t;

/* Slurm works out other fields afresh for each partition that it tries. */
static uint64_t request_key(const job_record_t *job)
{
	const job_details_t *details = job->details;
	const char *const texts[] = { job->tres_req_str, details->features,
				      details->req_nodes, details->exc_nodes };
	uint64_t key =
		hash_mix((uint64_t) job->assoc_id << 32 | job->qos_id,
			 (uint64_t) job->time_limit << 32 |
				 job->restart_cnt << 1 | job_can_requeue(job));

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		key = hash_mix(key, texts[i] ? predictor_hash(texts[i]) : 0);
	return key;
}

/* Slurm would kill a job that names a partition which slurm.conf has lost. */
static void name_one_partition_each(void)
{
	second_place_t place;
	job_record_t *job;

	list_each (job, job_list) {
		if (!job->part_ptr_list || !second_place_read(job, &place))
			continue;
		if (!IS_JOB_PENDING(job))
			second_queue_leave(job, &place);
		else if (second_place_holds(job, &place) &&
			 list_count(job->part_ptr_list) > 1)
			record_set_string(&job->partition, place.home);
		xfree(place.text);
	}
}

void second_queues_add(second_queues_t *queues, const attempt_t *attempt,
		       const move_record_t *move)
{
	*array_push(queues->tickets) = (ticket_t){
		.move = *move,
		.waiting_since = move->at - (time_t) move->waited,
		.request = request_key(attempt->job),
		.rebuilds = attempt->cluster->rebuilds,
		.is_recallable = attempt->is_recallable,
	};
	queues->is_used = true;
	compat_before_reconfigure(name_one_partition_each);
}

static bool is_too_late(const case_t *in)
{
	time_t last = later(in->ticket->move.at,
			    in->job->details->preempt_start_time);

	return in->cluster->now > last + slurm_conf.kill_wait +
					  slurm_conf.msg_timeout +
					  PREEMPTING_SECONDS;
}

/* Why a pending job must leave the second queue. */
static reason_t objection(const case_t *in)
{
	const cluster_t *cluster = in->cluster;
	const job_record_t *job = in->job;
	const part_record_t *door = find_part_record((char *) in->place.door);
	reason_t reason;

	if (!in->ticket || in->home < 0 || in->receiver < 0 ||
	    in->ticket->rebuilds != cluster->rebuilds ||
	    in->ticket->request != request_key(job) ||
	    !second_place_holds(job, &in->place))
		return REASON_CHANGED;
	if (!cluster->views[in->home].up)
		return REASON_HOME_DOWN;
	if (!cluster->views[in->receiver].up || !door ||
	    !(door->state_up & PARTITION_SCHED))
		return REASON_RECEIVER_DOWN;
	if (route_stats_closed_for(in->routes,
				   &cluster->layout.partitions[in->home],
				   &cluster->layout.partitions[in->receiver],
				   job->user_id, cluster->now))
		return REASON_ROUTE_CLOSED;
	if (in->place.way == WAY_PREEMPT && is_too_late(in))
		return REASON_NO_NODES;
	reason = eligibility_to_run(job, cluster->now);
	return reason ? reason
		      : eligibility_to_move(
				job, cluster_settings(cluster, in->home));
}

static void leave_and_report(job_record_t *job, const second_place_t *place)
{
	bool is_guest = second_place_is_taken(job, place);

	second_queue_leave(job, place);
	/*
	 * Accounting has heard of its end, but without the marker. Later
	 * releases have closed the connection by the time that we are unloaded.
	 */
	if (is_guest && IS_JOB_FINISHED(job) && acct_db_conn)
		jobacct_storage_g_job_complete(acct_db_conn, job);
	last_job_update = time(NULL);
	schedule_job_save();
}

static void book_guest(const case_t *in)
{
	const partition_t *partitions = in->cluster->layout.partitions;
	job_record_t *job = in->job;
	move_record_t move;

	recall_prepare(job, in->ticket && in->ticket->is_recallable);
	if (!in->ticket || in->home < 0 || in->receiver < 0)
		return;
	move = in->ticket->move;
	move.at = job->start_time;
	move.cpus = job->total_cpus;
	move.waited = MAX(move.at - in->ticket->waiting_since, 0);
	route_stats_add_move(in->routes, &partitions[in->home],
			     &partitions[in->receiver], &move);
	log_move("move", job, in->place.home, in->place.receiver,
		 in->place.door, &move);
}

static void leave(const case_t *in, reason_t reason)
{
	job_record_t *job = in->job;
	bool is_guest = second_place_is_taken(job, &in->place);
	bool is_as_checked = in->ticket &&
			     in->ticket->request == request_key(job) &&
			     second_place_holds(job, &in->place);

	leave_and_report(job, &in->place);
	if (is_guest)
		book_guest(in);
	else
		log_unqueue(job, in->place.receiver, reason);
	if (IS_JOB_PENDING(job) && !is_guest && is_as_checked &&
	    reason != REASON_OPTED_OUT && reason != REASON_NOT_RUNNABLE)
		audit_return(job);
}

/* REASON_NONE if the job is to stay as it is. */
static reason_t review(case_t *in, const cached_job_t *entry)
{
	const layout_t *layout = &in->cluster->layout;
	job_record_t *job = in->job = find_job_record(entry->job_id);

	in->ticket = NULL;
	in->place.text = NULL;
	if (!job || !second_place_read(job, &in->place))
		return REASON_NONE;
	array_each (ticket, in->queues->tickets)
		if (ticket->move.job_id == job->job_id)
			in->ticket = ticket;
	if (in->ticket)
		in->ticket->is_seen = true;
	in->home = layout_named(layout, in->place.home);
	in->receiver = layout_named(layout, in->place.receiver);
	if (!IS_JOB_PENDING(job) || second_place_is_taken(job, &in->place))
		return job->node_bitmap ? REASON_STARTS_AT_HOME
					: REASON_NOT_RUNNABLE;
	if (IS_JOB_COMPLETING(job) ||
	    second_queue_is_all_it_has(job, &in->place))
		return REASON_NONE;
	return objection(in);
}

/*
 * Slurm's own passes seldom get as far as a guest partition: its tier is low,
 * and the first job there that cannot start ends their look at it.
 */
static bool needs_a_try(const case_t *in)
{
	return in->ticket && in->place.way == WAY_PREEMPT && in->home >= 0 &&
	       in->receiver >= 0 && !IS_JOB_COMPLETING(in->job) &&
	       (in->ticket->supply_changes !=
			in->cluster->census[in->receiver].supply_changes ||
		in->cluster->now >= in->ticket->tried_at + RETRY_SECONDS);
}

static void try_to_start(case_t *in)
{
	in->has_tried = true;
	in->ticket->tried_at = in->cluster->now;
	in->ticket->supply_changes =
		in->cluster->census[in->receiver].supply_changes;
	if (!second_queue_select(in->job, &in->place))
		return;
	leave(in, REASON_NONE);
	launch_guest(in->job);
	in->has_started = true;
}

/* Returns whether there is work to do. It is done under the write locks. */
static bool review_all(case_t *in, locks_t *locks, lock_level_t level)
{
	cluster_t *cluster = in->cluster;
	bool any = false;

	locks_take(locks, level);
	if (!slurmctld_config.shutdown_time && cluster_attach(cluster))
		array_each (index, cluster->queued_twice) {
			reason_t reason =
				review(in, cluster_job(cluster, *index));
			bool has_work = reason || needs_a_try(in);

			any |= has_work;
			if (reason && level == WRITE_LOCK)
				leave(in, reason);
			else if (has_work && level == WRITE_LOCK &&
				 !(in->has_tried &&
				   locks_are_due(locks, HOLD_SECONDS)))
				try_to_start(in);
			xfree(in->place.text);
		}
	locks_release(locks);
	return any;
}

static void drop_unseen(second_queues_t *queues)
{
	size_t kept = 0;

	array_each (ticket, queues->tickets)
		if (ticket->is_seen) {
			ticket->is_seen = false;
			queues->tickets.items[kept++] = *ticket;
		}
	queues->tickets.count = kept;
}

bool second_queues_tend(second_queues_t *queues, cluster_t *cluster,
			locks_t *locks, route_stats_t *routes)
{
	case_t in = { .queues = queues, .cluster = cluster, .routes = routes };

	queues->has_news = false;
	queues->is_used |= cluster->queued_twice.count > 0;
	if (cluster->queued_twice.count && review_all(&in, locks, READ_LOCK))
		review_all(&in, locks, WRITE_LOCK);
	drop_unseen(queues);
	return in.has_started;
}

static bool is_as_queued(const ticket_t *ticket)
{
	const job_record_t *job = find_job_record(ticket->move.job_id);

	return job && IS_JOB_PENDING(job) && job->part_ptr_list &&
	       request_key(job) == ticket->request;
}

bool second_queues_have_news(second_queues_t *queues, const cluster_t *cluster,
			     const locks_t *locks)
{
	slurmctld_lock_t jobs = { .job = READ_LOCK };
	bool is_locked = locks->level != NO_LOCK;

	if (queues->has_news || !queues->tickets.count ||
	    GLANCE(last_job_update) < cluster->now)
		return queues->has_news;
	if (!is_locked)
		lock_slurmctld(jobs);
	array_each (ticket, queues->tickets)
		if (!ticket->has_had_news && !is_as_queued(ticket))
			queues->has_news = ticket->has_had_news = true;
	if (!is_locked)
		unlock_slurmctld(jobs);
	return queues->has_news;
}

void second_queues_close(second_queues_t *queues, locks_t *locks)
{
	second_place_t place;
	job_record_t *job;

	xfree(queues->tickets.items);
	if (!queues->is_used)
		return;
	locks_take(locks, WRITE_LOCK);
	list_each (job, job_list) {
		if (!second_place_read(job, &place))
			continue;
		if (IS_JOB_PENDING(job))
			log_unqueue(job, place.receiver, REASON_CHANGED);
		leave_and_report(job, &place);
		xfree(place.text);
	}
	compat_before_reconfigure(NULL);
	locks_release(locks);
}
