#include "contrib/cli/replay/snapshot.h"

enum {
	/* Deeper jobs are only demand, so an overload takes linear time. */
	DEPTH = QUEUE_FRONT,
	REMEMBERED_GUESSES = 65536
};

/* Like jobs submitted in one minute share a guess, until more is known. */
typedef struct {
	uint32_t job, version;
	float predicted;
	bool valid;
} memo_t;

typedef struct {
	uint32_t peers;
	uint32_t first_like; /* the job whose guess it shares */
} kinship_t;

/* Room in a receiver for a job up to this width and time limit. */
typedef struct {
	uint32_t cpus;
	double limit;
} opening_t;

struct snapshot {
	sim_t *sim;
	partition_view_t *views; /* each queue has room for DEPTH + 1 */
	kinship_t *kin;		 /* per job */
	uint32_t *last_arrival;	 /* per partition: a job, plus 1 */
	GArray *openings; /* opening_t, that the donor at hand could use */
	memo_t memos[REMEMBERED_GUESSES];
};

snapshot_t *snapshot_new(sim_t *sim)
{
	snapshot_t *snapshot = g_new0(snapshot_t, 1);

	snapshot->sim = sim;
	snapshot->views = g_new0(partition_view_t, sim->partition_count);
	snapshot->kin = g_new(kinship_t, sim->setup->trace->jobs->len);
	snapshot->last_arrival = g_new0(uint32_t, sim->partition_count);
	snapshot->openings = g_array_new(false, false, sizeof(opening_t));
	for (int i = 0; i < sim->partition_count; i++)
		snapshot->views[i] = (partition_view_t){
			.up = true,
			.capacity.cpus = sim->partitions[i].cpus,
			.queue = g_new(waiting_job_t, DEPTH + 1),
		};
	return snapshot;
}

void snapshot_free(snapshot_t *snapshot)
{
	if (!snapshot)
		return;
	for (int i = 0; i < snapshot->sim->partition_count; i++)
		g_free(snapshot->views[i].queue);
	g_free(snapshot->views);
	g_free(snapshot->kin);
	g_free(snapshot->last_arrival);
	g_array_unref(snapshot->openings);
	g_free(snapshot);
}

partition_view_t *snapshot_views(const snapshot_t *snapshot)
{
	return snapshot->views;
}

static bool shares_guess(const trace_job_t *first, const trace_job_t *job)
{
	return job->user == first->user && job->name == first->name &&
	       job->array == first->array && job->cpus == first->cpus &&
	       job->limit == first->limit && job->submit <= first->submit + 60;
}

void snapshot_submitted(snapshot_t *snapshot, uint32_t job)
{
	const sim_t *sim = snapshot->sim;
	const trace_job_t *record = &sim->jobs[job];
	uint32_t *last = &snapshot->last_arrival[record->home];
	uint32_t like = *last ? snapshot->kin[*last - 1].first_like : job;

	if (!shares_guess(&sim->jobs[like], record))
		like = job;
	snapshot->kin[job] =
		(kinship_t){ guesser_submitted(sim->guesser, sim->now, record),
			     like };
	if (like == job)
		snapshot->memos[like % REMEMBERED_GUESSES] =
			(memo_t){ like,
				  guesser_version(sim->guesser, record->user),
				  sim_predicted(sim, job), true };
	snapshot->views[record->home].last_submitted = sim->now;
	*last = job + 1;
}

static float predict(snapshot_t *snapshot, uint32_t job)
{
	const sim_t *sim = snapshot->sim;
	uint32_t like = snapshot->kin[job].first_like;
	uint32_t version = guesser_version(sim->guesser, sim->jobs[job].user);
	memo_t *memo = &snapshot->memos[like % REMEMBERED_GUESSES];

	if (!memo->valid || memo->job != like || memo->version != version)
		*memo = (memo_t){ like, version,
				  guesser_guess(sim->guesser, &sim->jobs[like]),
				  true };
	return memo->predicted;
}

/* Lists the holes of those receivers that some job of the donor fits. */
static bool find_openings(snapshot_t *snapshot, const sim_partition_t *donor)
{
	sim_t *sim = snapshot->sim;
	uint32_t narrowest = queue_narrowest(donor->queue);

	if (!donor->waiting_jobs)
		return false;
	g_array_set_size(snapshot->openings, 0);
	for (int i = 0; i < donor->settings->give_count; i++) {
		int to = donor->settings->give[i];
		const sim_partition_t *receiver = &sim->partitions[to];
		const hole_t all_idle = { receiver->idle, INFINITY };
		const hole_t *holes = &all_idle;
		const queued_t *first;
		const plan_t *plan;
		size_t count = 1;

		if (receiver->idle < narrowest)
			continue;
		plan = sim_plan(sim, to);
		if (plan) {
			holes = (const hole_t *) plan->holes->data;
			count = plan->holes->len;
		}
		first = queue_first_fit(donor->queue, holes, count, sim->now,
					receiver->speed);
		if (!first || !queue_is_in_front(donor->queue, first))
			continue;
		for (size_t j = 0; j < count; j++) {
			opening_t opening = { holes[j].cpus,
					      (holes[j].until - sim->now) *
						      receiver->speed };

			g_array_append_val(snapshot->openings, opening);
		}
	}
	return snapshot->openings->len;
}

static bool fits_an_opening(const GArray *openings, const queued_t *entry)
{
	for (size_t i = 0; i < openings->len; i++) {
		const opening_t *opening =
			&g_array_index(openings, opening_t, i);

		if (entry->cpus <= opening->cpus &&
		    entry->limit <= opening->limit)
			return true;
	}
	return false;
}

static void show_job(snapshot_t *snapshot, partition_view_t *view,
		     const queued_t *entry)
{
	double submit = snapshot->sim->jobs[entry->job].submit;

	view->queue[view->queue_length++] = (waiting_job_t){
		.need.cpus = entry->cpus,
		.eligible = submit,
		.limit = entry->limit,
		.predicted = predict(snapshot, entry->job),
		.peers = snapshot->kin[entry->job].peers,
		.id = entry->job,
		.tasks = 1,
		.failed_at_home = true,
		.offered = submit < snapshot->sim->now,
	};
}

static void show_demand(partition_view_t *view, double cpus, size_t jobs)
{
	if (jobs)
		view->queue[view->queue_length++] = (waiting_job_t){
			.need.cpus = cpus / jobs, .tasks = jobs, .skipped = true
		};
}

/* Of a run of like jobs the oldest go first, and only so many can start. */
typedef struct {
	double room; /* CPUs, at most */
	uint32_t like;
	double shown; /* CPUs of that run */
} quota_t;

static quota_t quota_of(const snapshot_t *snapshot,
			const sim_partition_t *donor)
{
	quota_t quota = { 0 };

	/* Here the oldest may not be on offer. */
	if (donor->knobs.t2 > 1 || donor->settings->offer == OFFER_ARRIVAL)
		return (quota_t){ .room = INFINITY };
	for (size_t i = 0; i < snapshot->openings->len; i++)
		quota.room +=
			g_array_index(snapshot->openings, opening_t, i).cpus;
	return quota;
}

static bool take_quota(quota_t *quota, kinship_t kin, uint32_t cpus)
{
	if (kin.first_like != quota->like)
		*quota = (quota_t){ quota->room, kin.first_like, 0 };
	quota->shown += cpus;
	return quota->shown <= quota->room || kin.peers > 1;
}

/* Returns whether a job of it could start in a receiver. */
static bool show_queue(snapshot_t *snapshot, int index)
{
	const sim_partition_t *donor = &snapshot->sim->partitions[index];
	partition_view_t *view = &snapshot->views[index];
	size_t depth = find_openings(snapshot, donor)
			       ? MIN(donor->waiting_jobs, DEPTH)
			       : 0;
	quota_t quota = depth ? quota_of(snapshot, donor) : (quota_t){ 0 };
	size_t shown_jobs = 0;
	uint64_t cpus = 0, shown_cpus = 0;
	const queued_t *entry = NULL;

	view->queue_length = 0;
	for (size_t i = 0; i < depth; i++) {
		entry = queue_next(donor->queue, entry, UINT32_MAX);
		if (fits_an_opening(snapshot->openings, entry) &&
		    take_quota(&quota, snapshot->kin[entry->job],
			       entry->cpus)) {
			show_demand(view, cpus - shown_cpus, i - shown_jobs);
			show_job(snapshot, view, entry);
			shown_cpus = cpus + entry->cpus;
			shown_jobs = i + 1;
		}
		cpus += entry->cpus;
	}
	show_demand(view, donor->waiting_cpus - shown_cpus,
		    donor->waiting_jobs - shown_jobs);
	return shown_jobs;
}

bool snapshot_has_hope(snapshot_t *snapshot)
{
	for (int i = 0; i < snapshot->sim->partition_count; i++)
		if (find_openings(snapshot, &snapshot->sim->partitions[i]))
			return true;
	return false;
}

bool snapshot_take(snapshot_t *snapshot, bool always)
{
	bool wanted = always;

	for (int i = 0; i < snapshot->sim->partition_count; i++) {
		const sim_partition_t *partition =
			&snapshot->sim->partitions[i];
		partition_view_t *view = &snapshot->views[i];

		view->allocated.cpus = partition->cpus - partition->idle;
		view->lent.cpus = partition->lent;
		wanted |= show_queue(snapshot, i);
	}
	return wanted;
}
