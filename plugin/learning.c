#include "plugin/learning.h"

#include "plugin/standing.h"

job_traits_t sighting_traits(const sighting_t *in, const request_t *request)
{
	return (job_traits_t){
		.user = in->job->user_id,
		.name = in->job->name ? predictor_hash(in->job->name) : 0,
		.array = in->job->array_job_id,
		.partition = in->balancer->layout.partitions[in->partition]
				     .name_hash,
		.cpus = request->total.cpus,
		.limit = request->limit == NEVER ? INFINITY : request->limit,
		.submitted = in->job->details->submit_time,
	};
}

request_t sighting_request(const sighting_t *in)
{
	const layout_t *layout = &in->balancer->layout;

	return request_of(layout, in->job, &layout->partitions[in->partition]);
}

static void count_submitted(const sighting_t *in, double jobs)
{
	balancer_t *balancer = in->balancer;
	request_t request = sighting_request(in);
	job_traits_t traits = sighting_traits(in, &request);

	in->entry->peers = predictor_submitted(balancer->predictor, &traits);
	balancer->census[in->home].last_submitted =
		MAX(balancer->census[in->home].last_submitted,
		    eligible_since(in->job));
	if (eligible_since(in->job) >= balancer->watched_since)
		observer_submitted(&balancer->tuned[in->home].observer,
				   balancer->now,
				   balancer->settings->tune_period, jobs);
}

void learn_runnable(const sighting_t *in, uint32_t tasks)
{
	array_entry_t *array = in->array;

	if (array && is_array_remainder(in->job)) {
		if (tasks > array->counted) {
			count_submitted(in, tasks - array->counted);
			array->counted = tasks;
		}
		return;
	}
	if (in->entry->counted)
		return;
	in->entry->counted = true;
	if (array && array->counted)
		array->counted--;
	else
		count_submitted(in, 1);
	if (array && array->would_move) {
		array->would_move--;
		in->entry->would_move_at = array->would_move_at;
	}
}

void learn_started(const sighting_t *in)
{
	observed_t *observed = &in->balancer->observed;

	learn_runnable(in, 1);
	if (!in->entry->would_move_at)
		return;
	observed->started++;
	observed->waited +=
		MAX(in->job->start_time - (time_t) in->entry->would_move_at, 0);
	in->entry->would_move_at = 0;
}

static bool went_wrong(const job_record_t *job)
{
	uint32_t state = job->job_state & JOB_STATE_BASE;

	return state == JOB_FAILED || state == JOB_NODE_FAIL ||
	       state == JOB_BOOT_FAIL || state == JOB_OOM;
}

void learn_finished(const sighting_t *in)
{
	balancer_t *balancer = in->balancer;
	const partition_t *partitions = balancer->layout.partitions;
	const job_record_t *job = in->job;
	double run =
		MAX(job->end_time - job->start_time - job->tot_sus_time, 0);
	job_traits_t traits;
	request_t request;

	in->entry->learned = true;
	if (!job->tres_alloc_cnt || !job->start_time ||
	    job->end_time < balancer->watched_since)
		return;
	learn_started(in);
	balancer->census[in->partition].last_ended =
		MAX(balancer->census[in->partition].last_ended, job->end_time);
	request = sighting_request(in);
	traits = sighting_traits(in, &request);
	predictor_learn(balancer->predictor, &traits, run);
	request.total.cpus = fmax(request.total.cpus, job->total_cpus);
	observer_finished(&balancer->tuned[in->home].observer, balancer->now,
			  balancer->settings->tune_period, request.total, run);
	if (in->is_guest && !IS_JOB_CANCELLED(job))
		traffic_guest_ended(&balancer->traffic, &partitions[in->home],
				    &partitions[in->partition], job->user_id,
				    went_wrong(job) &&
					    run <= QUICK_FAILURE_SECONDS,
				    balancer->now);
}
