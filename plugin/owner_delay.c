#include "plugin/owner_delay.h"

#include "model/timeline/behind_guests.h"
#include "plugin/plan/slurm_host.h"

enum {
	MEASURED_DEPTH = 64
};

void owner_delays_free(owner_delays_t *delays)
{
	xfree(delays->partitions);
	xfree(delays->jobs.items);
}

void owner_delays_follow_partitions(owner_delays_t *delays,
				    const cluster_t *cluster)
{
	delays->partitions = cluster_carry_over(cluster, delays->partitions,
						sizeof(partition_delay_t));
}

time_t owner_delay_until(const owner_delays_t *delays, uint32_t job_id)
{
	array_each (job, delays->jobs)
		if (job->job_id == job_id)
			return job->until;
	return 0;
}

static time_t blocked_until(lock_slice_t *slice, int partition, uint32_t job_id,
			    node_set_t *nodes)
{
	const layout_t *layout = &slice->cluster->layout;
	slurm_host_t host = { layout, &layout->partitions[partition],
			      slice->cluster->now };
	const job_record_t *job =
		lock_slice_enter(slice) ? find_job_record(job_id) : NULL;
	waiter_t waiter;

	/* One that preempts them is not kept waiting by their limits. */
	if (!job || !IS_JOB_PENDING(job) || job->preempt_in_progress)
		return 0;
	waiter = slurm_host_waiter(&host, job);
	if (!slurm_host_answers(&host).suited_nodes(&host, &waiter, nodes))
		return 0;
	return behind_guests_until(&layout->table, &waiter.request, nodes);
}

/* How many tasks of that need fit in room, which they then take. */
static uint32_t take_room(resources_t *room, const waiting_job_t *job)
{
	uint32_t tasks = 0;

	for (; tasks < job->tasks && resources_fit(job->need, *room); tasks++)
		*room = resources_sub(*room, job->need);
	return tasks;
}

static uint32_t count_delayed(owner_delays_t *delays, lock_slice_t *slice,
			      int partition, node_set_t *nodes)
{
	const partition_view_t *view = &slice->cluster->views[partition];
	resources_t room = resources_add(
		resources_sub(view->capacity, view->allocated), view->lent);
	uint32_t count = 0;

	if (view->capacity.memory <= 0)
		room.memory = INFINITY;
	for (size_t i = 0; i < MIN(view->queue_length, MEASURED_DEPTH); i++) {
		const waiting_job_t *job = &view->queue[i];
		uint32_t job_id = cluster_job(slice->cluster, job->id)->job_id;
		time_t until;

		if (!job->tasks || job->need.cpus <= 0 ||
		    !resources_fit(job->need, room) ||
		    !(until = blocked_until(slice, partition, job_id, nodes)))
			continue;
		count += take_room(&room, job);
		*array_push(delays->jobs) = (delayed_job_t){ job_id, until };
	}
	return count;
}

void owner_delays_measure(owner_delays_t *delays, lock_slice_t *slice)
{
	const cluster_t *cluster = slice->cluster;
	int words = node_set_words(cluster->layout.table.node_count);
	node_set_t nodes = { xcalloc(words, sizeof(uint64_t)), words };

	delays->jobs.count = 0;
	for (int i = 0; i < cluster->layout.partition_count; i++) {
		partition_delay_t *delay = &delays->partitions[i];

		delay->seconds += (double) delay->jobs *
				  MAX(cluster->now - delays->measured_at, 0);
		delay->jobs =
			cluster->census[i].guests_in && cluster->views[i].up
				? count_delayed(delays, slice, i, &nodes)
				: 0;
	}
	delays->measured_at = cluster->now;
	xfree(nodes.words);
}
