#include "plugin/scan/job_events.h"

#include "plugin/scan/eligibility.h"

job_traits_t sighting_traits(const sighting_t *in, const request_t *request)
{
	return (job_traits_t){
		.user = in->job->user_id,
		.name = in->job->name ? predictor_hash(in->job->name) : 0,
		.array = in->job->array_job_id,
		.partition =
			in->cluster->layout.partitions[in->partition].name_hash,
		.cpus = request->total.cpus,
		.limit = request->limit == NEVER ? INFINITY : request->limit,
		.submitted = in->job->details->submit_time,
	};
}

request_t sighting_request(const sighting_t *in)
{
	const layout_t *layout = &in->cluster->layout;

	return job_request(layout, in->job, &layout->partitions[in->partition]);
}

static void count_submitted(const sighting_t *in, double jobs)
{
	census_t *home = &in->cluster->census[in->home];
	request_t request = sighting_request(in);
	job_traits_t traits = sighting_traits(in, &request);
	bool is_news =
		eligible_since(in->job) >= in->audience.tuning->watched_since;

	home->last_submitted =
		later(home->last_submitted, eligible_since(in->job));
	in->entry->job_events.peers =
		learn_submitted(&in->learners, in->cluster->now, in->home,
				&traits, is_news ? jobs : 0);
}

void event_runnable(const sighting_t *in, uint32_t tasks)
{
	cached_array_t *array = in->array;

	if (array && is_array_remainder(in->job)) {
		if (tasks > array->job_events.counted) {
			count_submitted(in, tasks - array->job_events.counted);
			array->job_events.counted = tasks;
		}
		return;
	}
	if (in->entry->job_events.counted)
		return;
	in->entry->job_events.counted = true;
	if (array && array->job_events.counted)
		array->job_events.counted--;
	else
		count_submitted(in, 1);
	if (array)
		observe_task_split(array, in->entry);
}

void event_started(const sighting_t *in)
{
	event_runnable(in, 1);
	observe_job_started(in->audience.observe, in->job, in->entry);
}

static bool went_wrong(const job_record_t *job)
{
	uint32_t state = job->job_state & JOB_STATE_BASE;

	return state == JOB_FAILED || state == JOB_NODE_FAIL ||
	       state == JOB_BOOT_FAIL || state == JOB_OOM;
}

void event_finished(const sighting_t *in)
{
	cluster_t *cluster = in->cluster;
	const partition_t *partitions = cluster->layout.partitions;
	const job_record_t *job = in->job;
	double run =
		MAX(job->end_time - job->start_time - job->tot_sus_time, 0);
	job_traits_t traits;
	request_t request;

	in->entry->job_events.learned = true;
	if (!job->tres_alloc_cnt || !job->start_time ||
	    job->end_time < in->audience.tuning->watched_since)
		return;
	event_started(in);
	cluster->census[in->receiver].last_ended =
		MAX(cluster->census[in->receiver].last_ended, job->end_time);
	request = sighting_request(in);
	traits = sighting_traits(in, &request);
	request.total.cpus = fmax(request.total.cpus, job->total_cpus);
	learn_finished(&in->learners, cluster->now, in->home, &traits,
		       request.total, run);
	if (in->is_guest && !IS_JOB_CANCELLED(job))
		route_stats_guest_ended(
			in->audience.routes, &partitions[in->home],
			&partitions[in->receiver], job->user_id,
			went_wrong(job) && run <= QUICK_FAILURE_SECONDS,
			cluster->now);
}
