#include "plugin/observe_mode.h"

#include "plugin/scan/eligibility.h"

void observe_free(observe_t *observe)
{
	xfree(observe->bookings.items);
}

bool observe_is_on(const cluster_t *cluster)
{
	return cluster->config.settings->mode == MODE_OBSERVE;
}

void observe_move(observe_t *observe, const cluster_t *cluster,
		  const move_t *move, const job_record_t *job, resources_t held,
		  time_t at)
{
	cached_job_t *entry = cluster_job(cluster, move->job->id);
	cached_array_t *array =
		is_array_remainder(job)
			? job_cache_find_array(&cluster->jobs,
					       job->array_job_id)
			: NULL;

	if (array)
		array->observe_mode.would_move_at +=
			(at - array->observe_mode.would_move_at) /
			++array->observe_mode.would_move;
	else
		entry->observe_mode.would_move_at = at;
	job_cache_doubt(entry);
	*array_push(observe->bookings) =
		(booking_t){ cluster->layout.partitions[move->to].name_hash,
			     held, at + (time_t) ceilf(move->job->predicted) };
	if (!observe->totals.would_move++)
		observe->totals.since = at;
}

bool observe_would_have_moved(const cluster_t *cluster,
			      const cached_job_t *entry)
{
	return observe_is_on(cluster) && entry->observe_mode.would_move_at;
}

uint32_t observe_tasks_left(const cluster_t *cluster, const job_record_t *job,
			    const cached_job_t *entry,
			    const cached_array_t *array, uint32_t tasks)
{
	if (observe_is_on(cluster) && array && is_array_remainder(job))
		return tasks - MIN(tasks, array->observe_mode.would_move);
	return observe_would_have_moved(cluster, entry) ? 0 : tasks;
}

void observe_task_split(cached_array_t *array, cached_job_t *task)
{
	if (!array->observe_mode.would_move)
		return;
	array->observe_mode.would_move--;
	task->observe_mode.would_move_at = array->observe_mode.would_move_at;
}

void observe_job_started(observe_t *observe, const job_record_t *job,
			 cached_job_t *entry)
{
	time_t would_move_at = entry->observe_mode.would_move_at;

	if (!would_move_at)
		return;
	observe->totals.started++;
	observe->totals.waited += MAX(job->start_time - would_move_at, 0);
	entry->observe_mode.would_move_at = 0;
}

static void fill_receiver(cluster_t *cluster, const booking_t *booking)
{
	for (int i = 0; i < cluster->layout.partition_count; i++)
		if (cluster->layout.partitions[i].name_hash ==
		    booking->receiver)
			view_add_guest(&cluster->views[i], booking->need);
}

void observe_fill_receivers(observe_t *observe, cluster_t *cluster)
{
	size_t kept = 0;

	array_each (booking, observe->bookings) {
		if (booking->until <= cluster->now || !observe_is_on(cluster))
			continue;
		fill_receiver(cluster, booking);
		observe->bookings.items[kept++] = *booking;
	}
	observe->bookings.count = kept;
}
