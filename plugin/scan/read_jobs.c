#include "plugin/scan/read_jobs.h"

#include "plugin/scan/eligibility.h"
#include "plugin/scan/enqueue.h"
#include "plugin/scan/guest_home.h"
#include "plugin/scan/preemption_order.h"
#include "plugin/scan/second_place.h"

enum {
	READ_IN_FULL = 2048,
	PREFETCH_DISTANCE = 12
};

static bool guests_may_preempt(const sighting_t *in, int receiver)
{
	const partition_settings_t *lender =
		cluster_settings(in->cluster, receiver);
	const partition_t *partitions = in->cluster->layout.partitions;

	if (!(lender->allow & ALLOW_PREEMPT) || !lender->take_count)
		return false;
	for (int i = 0; i < lender->door_count; i++)
		if (could_be_preempted_from(&partitions[lender->doors[i]],
					    in->job,
					    &partitions[in->partition]))
			return true;
	return false;
}

/* The job's parts are the layout's last, from first on. */
static void count_as_room(const sighting_t *in, size_t first)
{
	const layout_t *layout = &in->cluster->layout;

	array_each (other, layout->partitions[in->partition].overlaps) {
		resources_t *room = &in->cluster->views[*other].preemptable;
		resources_t held = { 0 };

		for (size_t i = first; i < layout->table.jobs.count; i++) {
			const node_job_t *part = &layout->table.jobs.items[i];

			if (bit_test(layout->partitions[*other].bitmap,
				     part->node) &&
			    layout->table.nodes[part->node].usable)
				held = resources_add(held, part->amount);
		}
		if (held.cpus > 0 && guests_may_preempt(in, *other))
			*room = resources_add(*room, held);
	}
}

static void take_running(const sighting_t *in)
{
	cluster_t *cluster = in->cluster;
	size_t first = cluster->layout.table.jobs.count;
	resources_t held = layout_add_job(&cluster->layout, in->job,
					  in->is_guest, &in->entry->first_node);
	partition_view_t *view = &cluster->views[in->receiver];

	event_started(in);
	in->entry->on_nodes = true;
	in->entry->was_guest = in->is_guest;
	if (cluster->config.lets_guests_preempt)
		count_as_room(in, first);
	if (!in->is_guest)
		return;
	in->entry->started = in->job->start_time;
	view->lent = resources_add(view->lent, held);
	*array_push(cluster->guests) = (guest_t){ in->job->job_id, in->home };
	cluster->census[in->receiver].guests_in++;
	cluster->census[in->home].guests_out += in->home != in->receiver;
}

static uint32_t runnable_tasks(const sighting_t *in)
{
	uint32_t tasks =
		is_array_remainder(in->job) ? in->job->array_recs->task_cnt : 1;

	if (in->array) {
		tasks = MIN(tasks, in->array->allowance);
		in->array->allowance -= tasks;
	}
	return tasks;
}

static uint32_t peers_of(const sighting_t *in, uint32_t tasks)
{
	const job_array_struct_t *array = in->job->array_recs;

	if (!is_array_remainder(in->job))
		return in->entry->job_events.peers;
	return tasks / (1 + array->tot_run_tasks + array->tot_comp_tasks);
}

static void read_demand(const sighting_t *in)
{
	const job_record_t *job = in->job;
	cached_job_t *entry = in->entry;
	request_t request = sighting_request(in);
	job_traits_t traits = sighting_traits(in, &request);
	bool any_time = job->qos_ptr &&
			(job->qos_ptr->flags & QOS_FLAG_PART_TIME_LIMIT);

	entry->stay = in->is_guest
			      ? REASON_CHANGED
			      : eligibility_to_move(
					job, cluster_settings(in->cluster,
							      in->partition));
	entry->shape = job_shape_key(job);
	entry->user = job->user_id;
	entry->demand = (brief_t){
		.cpus = request.total.cpus,
		.memory = request.total.memory,
		.gpus = request.total.gpus,
		.limit = traits.limit,
		.predicted = predictor_guess(in->learners.predictor, &traits),
		.standing = priority_without_age(job),
		.eligible = waiting_since(job),
		.informed = predictor_knows(in->learners.predictor, &traits),
		.recalls = MIN(guest_number(job, RECALLS_VARIABLE), UINT8_MAX),
		.node_cpus = fmin(request.per_node.cpus, UINT16_MAX),
		.ignores_max_time = any_time,
	};
}

/* Reads no more of the record than a settled job needs. */
static void queue_pending(const sighting_t *in, uint32_t tasks, uint32_t peers)
{
	const job_record_t *job = in->job;
	cached_job_t *entry = in->entry;
	const brief_t *demand = &entry->demand;

	entry->planned = job->start_time && job->sched_nodes;
	entry->priority = job->priority;
	if (tasks)
		enqueue_demand(in,
			       (waiting_job_t){
				       .need = { demand->cpus, demand->memory,
						 demand->gpus },
				       .eligible = demand->eligible,
				       .limit = demand->limit,
				       .predicted = demand->predicted,
				       .standing = demand->standing,
				       .peers = peers,
				       .id = in->index,
				       .tasks = tasks,
				       .recalls = demand->recalls,
				       .informed = demand->informed,
				       .pinned = entry->stay != REASON_NONE,
				       .failed_at_home = job->state_reason !=
							 WAIT_NO_REASON,
				       .offered = entry->prefilter.offered,
			       });
	else if (entry->planned || entry->stay == REASON_LICENSE ||
		 entry->stay == REASON_HOME_LIMIT)
		enqueue_other(in);
}

/* Whether anything that matters would show in its state, reason or priority. */
static bool can_settle(const sighting_t *in)
{
	const job_record_t *job = in->job;

	return !in->is_guest && !job->part_ptr_list && !in->entry->wants_care &&
	       !guest_text(job, AGE_VARIABLE) && !is_array_remainder(job) &&
	       (!in->array || !in->array->throttled) &&
	       job->details->begin_time <= in->cluster->now;
}

static void take_pending(const sighting_t *in)
{
	cached_job_t *entry = in->entry;
	reason_t blocked = eligibility_to_run(in->job, in->cluster->now);
	uint32_t tasks = blocked ? 0 : runnable_tasks(in);

	entry->stay = blocked || tasks ? blocked : REASON_NOT_RUNNABLE;
	if (tasks)
		event_runnable(in, tasks);
	tasks = observe_tasks_left(in->cluster, in->job, entry, in->array,
				   tasks);
	if (tasks)
		read_demand(in);
	entry->queued = tasks;
	entry->settled = can_settle(in);
	entry->state_reason = in->job->state_reason;
	queue_pending(in, tasks, peers_of(in, tasks));
}

/*
 * Most of a deep queue is as it was, and reading whole records is what a scan
 * costs. So each scan reads a stretch in full, and of the rest only the news.
 */
static bool is_unchanged(const sighting_t *in)
{
	const job_record_t *job = in->job;
	const cached_job_t *entry = in->entry;

	return entry->settled &&
	       in->index - in->cluster->next_to_read >= READ_IN_FULL &&
	       job->job_state == JOB_PENDING &&
	       job->state_reason == entry->state_reason &&
	       !job->priority == !entry->priority && !job->part_ptr_list &&
	       job->part_ptr ==
		       in->cluster->layout.partitions[entry->partition].record;
}

/* The cache knows which records come next, though it may not follow them. */
static void prefetch_ahead(const job_cache_t *cache)
{
	size_t ahead = cache->read + PREFETCH_DISTANCE;
	const job_record_t *job;

	if (ahead >= cache->old_count)
		return;
	job = cache->entries.items[ahead].record;
	__builtin_prefetch(&job->job_id);
	__builtin_prefetch(&job->job_state);
	__builtin_prefetch(&job->part_ptr_list);
	__builtin_prefetch(&job->priority);
	__builtin_prefetch(&job->start_time);
	__builtin_prefetch(&job->state_reason);
}

static int index_or(const sighting_t *in, const char *name, int otherwise)
{
	int index = name ? layout_named(&in->cluster->layout, name) : -1;

	return index < 0 ? otherwise : index;
}

/* Guests whose home has gone count as that of the receiver. */
static void find_home(sighting_t *in)
{
	size_t length;
	const char *name = guest_home(in->job, &length);
	int home = name ? layout_find(&in->cluster->layout, name, length) : -1;

	in->is_guest = name;
	in->receiver = index_or(in, guest_text(in->job, RECEIVER_VARIABLE),
				in->partition);
	in->home = home < 0 ? in->receiver : home;
}

static void find_second_place(sighting_t *in)
{
	second_place_t place;
	bool waits;

	if (!second_place_read(in->job, &place))
		return;
	*array_push(in->cluster->queued_twice) = in->index;
	in->entry->wants_care = true;
	in->is_guest = second_place_is_taken(in->job, &place);
	waits = !in->is_guest && IS_JOB_PENDING(in->job) &&
		second_place_holds(in->job, &place);
	if (waits || in->is_guest) {
		in->home = index_or(in, place.home, in->partition);
		in->receiver = index_or(in, place.receiver, in->partition);
	}
	if (waits) {
		in->door = index_or(in, place.door, -1);
		in->partition = in->home;
	}
	xfree(place.text);
}

/* Whether Slurm has taken a recalled job's age, or it has no more use for it.
 */
static bool age_wants_care(const job_record_t *job)
{
	time_t since = guest_number(job, AGE_VARIABLE);

	return since && (!IS_JOB_PENDING(job) || !job->priority ||
			 job->details->accrue_time > since);
}

static void note_changes(sighting_t *in)
{
	cached_job_t *entry = in->entry;
	const job_record_t *job = in->job;
	bool rehomed = entry->partition >= 0 &&
		       entry->partition != in->partition && !job->part_ptr_list;

	in->met_new_job |= entry->partition < 0;
	if (IS_JOB_PENDING(job) &&
	    (rehomed || entry->restarts != job->restart_cnt)) {
		entry->moved_by_hand |= rehomed && entry->was_guest;
		job_cache_start_over(entry);
	}
	entry->restarts = job->restart_cnt;
	entry->partition = in->partition;
	entry->on_nodes = entry->settled = false;
	if (job_has_note(job)) {
		*array_push(in->cluster->noted) = in->index;
		/* The rest of an array inherits a note, as does a restart. */
		entry->job_notes.key += !entry->job_notes.key;
		entry->wants_care = true;
	}
	entry->preempted |= in->is_guest && job->preempt_time;
	if (in->is_guest ? IS_JOB_PENDING(job) : age_wants_care(job)) {
		*array_push(in->cluster->requeued) = in->index;
		entry->wants_care = true;
	}
}

static int take_job(void *item, void *context)
{
	sighting_t *in = context;
	cluster_t *cluster = in->cluster;
	const job_record_t *job = item;

	prefetch_ahead(&cluster->jobs);
	in->job = job;
	in->entry = job_cache_meet(&cluster->jobs, job);
	in->index = in->entry - cluster->jobs.entries.items;
	in->door = -1;
	if (is_unchanged(in)) {
		in->partition = in->entry->partition;
		queue_pending(in, in->entry->queued,
			      in->entry->job_events.peers);
		return 0;
	}
	if (IS_JOB_FINISHED(job) && in->entry->job_events.learned &&
	    !in->entry->wants_care)
		return 0;
	in->partition = layout_index_of(&cluster->layout, job->part_ptr,
					in->entry->partition);
	if (in->partition < 0 || !job->details)
		return 0;
	in->array = job_cache_meet_array(&cluster->jobs, job);
	in->entry->wants_care = false;
	find_home(in);
	find_second_place(in);
	note_changes(in);
	if (IS_JOB_PENDING(job))
		take_pending(in);
	else if (!IS_JOB_FINISHED(job))
		take_running(in);
	else if (!in->entry->job_events.learned)
		event_finished(in);
	return 0;
}

void read_jobs(cluster_t *cluster, audience_t audience)
{
	sighting_t in = { .cluster = cluster,
			  .audience = audience,
			  .learners =
				  tuning_learners(audience.tuning, cluster) };

	cluster->requeued.count = cluster->queued_twice.count = 0;
	cluster->guests.count = cluster->noted.count = 0;
	job_cache_begin(&cluster->jobs);
	list_for_each_ro(job_list, take_job, &in);
	job_cache_end(&cluster->jobs);
	cluster->next_to_read += READ_IN_FULL;
	if (cluster->next_to_read >= cluster->jobs.entries.count)
		cluster->next_to_read = 0;
	if (in.met_new_job || !cluster->next_job_id)
		cluster->next_job_id = get_next_job_id(true);
}
