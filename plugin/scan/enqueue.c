#include "plugin/scan/enqueue.h"

#include "plugin/scan/eligibility.h"
#include "plugin/scan/second_place.h"

/* Walks the indexes of the partitions in a job's list. */
#define each_named(partition, in)                                              \
	list_each (record, (in)->job->part_ptr_list)                           \
		if (((partition) =                                             \
			     layout_index_of(&(in)->cluster->layout, record,   \
					     (partition) + 1)) >= 0)

static void add_other(const sighting_t *in, int partition)
{
	census_t *census = &in->cluster->census[partition];

	if (in->entry->planned || census->others.count < PLAN_DEPTH)
		*array_push(census->others) = in->index;
}

void enqueue_other(const sighting_t *in)
{
	const part_record_t *record;
	int partition = in->partition;

	if (!in->job->part_ptr_list)
		add_other(in, partition);
	each_named (partition, in)
		add_other(in, partition);
}

static void add_to_queue(const sighting_t *in, int partition,
			 const waiting_job_t *waiting)
{
	census_t *census = &in->cluster->census[partition];

	*array_push(census->queue) = *waiting;
	census->demand_fingerprint +=
		hash_mix(in->entry->shape + in->job->job_id,
			 in->job->start_time + waiting->tasks);
}

/* Its demand stays at home. In the receiver it has only a place in the plan. */
static void enqueue_twice(const sighting_t *in, waiting_job_t waiting)
{
	partition_view_t *receiver = &in->cluster->views[in->receiver];

	view_add_incoming(receiver, waiting.need);
	receiver->preempting_count += is_queued_to_preempt(in->job);
	*array_push(in->cluster->guests) =
		(guest_t){ in->job->job_id, in->home };
	add_to_queue(in, in->door,
		     &(waiting_job_t){ .id = waiting.id,
				       .tasks = waiting.tasks,
				       .pinned = true });
}

/* What keeps it from all routes of one of the partitions that it names. */
static reason_t stay_in(const sighting_t *in, int partition)
{
	const partition_settings_t *home =
		cluster_settings(in->cluster, partition);
	const partition_t *partitions = in->cluster->layout.partitions;

	if (in->is_guest)
		return REASON_CHANGED;
	for (int i = 0; i < home->give_count; i++)
		if (!job_names(in->job, partitions[home->give[i]].record))
			return eligibility_to_move(in->job, home);
	return home->give_count ? REASON_MULTI_PARTITION : REASON_NO_ROUTE;
}

static void enqueue_in_several(const sighting_t *in, waiting_job_t waiting)
{
	reason_t least = REASON_TOO_DEEP;
	const part_record_t *record;
	int partition = in->partition;

	waiting.homes = MIN(list_count(in->job->part_ptr_list), UINT8_MAX);
	each_named (partition, in) {
		census_t *census = &in->cluster->census[partition];
		partition_view_t *view = &in->cluster->views[partition];
		reason_t stay;

		census->waiting += waiting.tasks;
		/* Many jobs in many partitions must not multiply our memory. */
		if (!in->entry->planned &&
		    census->shared_count++ >= PLAN_DEPTH) {
			view->other_demand = resources_add(
				view->other_demand,
				resources_scale(waiting.need,
						job_demand(&waiting)));
			continue;
		}
		stay = stay_in(in, partition);
		if (!stay || least == REASON_TOO_DEEP ||
		    least == REASON_NO_ROUTE)
			least = stay;
		waiting.pinned = stay;
		add_to_queue(in, partition, &waiting);
	}
	in->entry->stay = least;
}

void enqueue_demand(const sighting_t *in, waiting_job_t waiting)
{
	if (in->door >= 0) {
		waiting.queued_twice = true;
		enqueue_twice(in, waiting);
	} else if (in->job->part_ptr_list) {
		enqueue_in_several(in, waiting);
		return;
	}
	in->cluster->census[in->partition].waiting += waiting.tasks;
	add_to_queue(in, in->partition, &waiting);
}
