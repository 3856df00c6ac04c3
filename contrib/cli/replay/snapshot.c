#include "contrib/cli/replay/snapshot.h"

#include "model/patience.h"

enum {
	REMEMBERED_GUESSES = 65536
};

/* Like jobs submitted in one minute share a guess, until more is known. */
typedef struct {
	uint32_t job, version;
	float predicted;
	bool informed, valid;
} memo_t;

typedef struct {
	uint32_t peers;
	uint32_t first_like; /* the job whose guess it shares */
} kinship_t;

typedef VECTOR(waiting_job_t) shown_t;

struct snapshot {
	sim_t *sim;
	const guest_terms_t *terms;
	openings_t *openings;
	partition_view_t *views;
	shown_t *shown;		/* per partition: its view's queue */
	kinship_t *kin;		/* per job */
	uint32_t *last_arrival; /* per partition: a job, plus 1 */
	memo_t memos[REMEMBERED_GUESSES];
};

static resources_t price_in(const site_t *site, int partition)
{
	resources_t price = site_partition(site, partition)->billing.weights;

	if (!site->schedules_memory)
		price.memory = 0;
	return price;
}

snapshot_t *snapshot_new(sim_t *sim, const guest_terms_t *terms,
			 openings_t *openings)
{
	snapshot_t *snapshot = g_new0(snapshot_t, 1);

	snapshot->sim = sim;
	snapshot->terms = terms;
	snapshot->openings = openings;
	snapshot->views = g_new0(partition_view_t, sim->partition_count);
	snapshot->shown = g_new0(shown_t, sim->partition_count);
	snapshot->kin = g_new(kinship_t, sim->setup->trace->jobs->len);
	snapshot->last_arrival = g_new0(uint32_t, sim->partition_count);
	for (int i = 0; i < sim->partition_count; i++)
		snapshot->views[i] = (partition_view_t){
			.up = sim->partitions[i].cpus > 0,
			.capacity = sim->partitions[i].nodes->size,
			.price = price_in(sim->site,
					  guest_doors(terms, i).first),
		};
	return snapshot;
}

void snapshot_free(snapshot_t *snapshot)
{
	if (!snapshot)
		return;
	for (int i = 0; i < snapshot->sim->partition_count; i++)
		g_free(snapshot->shown[i].items);
	g_free(snapshot->views);
	g_free(snapshot->shown);
	g_free(snapshot->kin);
	g_free(snapshot->last_arrival);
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
	       job->needs == first->needs && job->owner == first->owner &&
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
				  sim_predicted(sim, job),
				  guesser_knows(sim->guesser, record), true };
	snapshot->views[record->home].last_submitted = sim->now;
	*last = job + 1;
}

static const memo_t *predict(snapshot_t *snapshot, uint32_t job)
{
	const sim_t *sim = snapshot->sim;
	uint32_t like = snapshot->kin[job].first_like;
	uint32_t version = guesser_version(sim->guesser, sim->jobs[job].user);
	memo_t *memo = &snapshot->memos[like % REMEMBERED_GUESSES];

	if (!memo->valid || memo->job != like || memo->version != version)
		*memo = (memo_t){ like, version,
				  guesser_guess(sim->guesser, &sim->jobs[like]),
				  guesser_knows(sim->guesser, &sim->jobs[like]),
				  true };
	return memo;
}

static void show_job(snapshot_t *snapshot, shown_t *shown, const entry_t *entry)
{
	uint32_t job = entry->queued.job;
	double submit = snapshot->sim->jobs[job].submit;
	const memo_t *guess = predict(snapshot, job);

	*vector_push(*shown) = (waiting_job_t){
		.need = entry_need(entry),
		.eligible = submit,
		.limit = entry->queued.limit,
		.predicted = guess->predicted,
		.standing = waiting_standing(&snapshot->sim->waiting, entry),
		.peers = snapshot->kin[job].peers,
		.id = job,
		.tasks = 1,
		.homes = MIN(entry->homes, UINT8_MAX),
		.recalls = sim_recalls(snapshot->sim, job),
		.informed = guess->informed,
		.queued_twice =
			waiting_has_second(&snapshot->sim->waiting, job),
		.failed_at_home = true,
		.offered = submit < snapshot->sim->now,
	};
}

static void show_demand(shown_t *shown, resources_t demand, size_t jobs)
{
	if (jobs && demand.cpus > 0)
		*vector_push(*shown) =
			(waiting_job_t){ .need = resources_scale(demand,
								 1.0 / jobs),
					 .tasks = jobs,
					 .skipped = true };
}

/* Of a run of like jobs the oldest go first, and only so many can start. */
typedef struct {
	double room; /* CPUs, at most */
	uint32_t like;
	double shown; /* CPUs of that run */
} quota_t;

static quota_t quota_of(const sim_partition_t *donor, double room)
{
	/* Here the oldest may not be on offer. */
	if (donor->knobs.t2 > 1 || donor->settings->offer == OFFER_ARRIVAL)
		room = INFINITY;
	return (quota_t){ .room = room };
}

static bool take_quota(quota_t *quota, kinship_t kin, uint32_t cpus)
{
	if (kin.first_like != quota->like)
		*quota = (quota_t){ quota->room, kin.first_like, 0 };
	quota->shown += cpus;
	return quota->shown <= quota->room || kin.peers > 1;
}

/* The front of a queue, up to the last job that is shown. */
typedef struct {
	resources_t demand;
	size_t jobs;
} stretch_t;

static stretch_t show_front(snapshot_t *snapshot, int index, double room)
{
	const sim_partition_t *donor = &snapshot->sim->partitions[index];
	shown_t *shown = &snapshot->shown[index];
	quota_t quota = quota_of(donor, room);
	stretch_t walked = { 0 }, covered = { 0 };
	queued_t *queued = NULL;

	do {
		const entry_t *entry = entry_of(
			queued = queue_next(&donor->line->queue, queued));
		stretch_t before = walked;

		walked.demand =
			resources_add(walked.demand, entry_demand(entry));
		walked.jobs += entry->homes > 0;
		if (!openings_admit(snapshot->openings, entry) ||
		    !take_quota(&quota, snapshot->kin[queued->job],
				queued->width.cpus))
			continue;
		show_demand(shown, resources_sub(before.demand, covered.demand),
			    before.jobs - covered.jobs);
		show_job(snapshot, shown, entry);
		covered = walked;
	} while (queued->next && walked.jobs < OFFERED_DEPTH);
	openings_walked(snapshot->openings, queued);
	return covered;
}

/* Returns whether a job of it could start in a receiver. */
static bool show_queue(snapshot_t *snapshot, int index)
{
	const line_t *line = snapshot->sim->partitions[index].line;
	shown_t *shown = &snapshot->shown[index];
	double room = openings_for(snapshot->openings, index);
	stretch_t covered = { 0 };

	shown->count = 0;
	if (room > 0)
		covered = show_front(snapshot, index, room);
	show_demand(shown,
		    resources_sub(line->demand,
				  resources_add(line->parked, covered.demand)),
		    line->jobs - covered.jobs);
	return covered.jobs;
}

static void fill_views(snapshot_t *snapshot)
{
	const sim_t *sim = snapshot->sim;

	for (int i = 0; i < sim->partition_count; i++) {
		partition_view_t *view = &snapshot->views[i];
		doors_t doors = guest_doors(snapshot->terms, i);

		view->preemptable = openings_preemptable(snapshot->openings, i);
		view->allocated = resources_sub(sim->partitions[i].nodes->used,
						view->preemptable);
		view->lent = sim->partitions[i].lent;
		view->recalls = guests_are_recalled(snapshot->terms, i);
		view->queue = snapshot->shown[i].items;
		view->queue_length = snapshot->shown[i].count;
		view->incoming = (resources_t){ 0 };
		view->incoming_count = view->preempting_count = 0;
		for (int door = doors.first; door < doors.first + doors.count;
		     door++) {
			const line_t *line = sim->partitions[door].line;

			view->incoming =
				resources_add(view->incoming, line->incoming);
			view->incoming_count += line->incoming_count;
		}
	}
}

bool snapshot_take(snapshot_t *snapshot, bool always)
{
	bool wanted = always;

	if (!openings_begin(snapshot->openings) && !always)
		return false;
	for (int i = 0; i < snapshot->sim->partition_count; i++)
		wanted |= show_queue(snapshot, i);
	if (wanted)
		fill_views(snapshot);
	return wanted;
}

/* Returns whether any of them does not queue twice yet. */
static bool show_oldest(snapshot_t *snapshot, int index)
{
	const sim_t *sim = snapshot->sim;
	double latest = sim->now - patience_least(sim->setup->settings, index);
	queued_t *queued = sim->partitions[index].line->queue.first;
	shown_t *shown = &snapshot->shown[index];
	bool is_any_single = false;

	shown->count = 0;
	for (int left = isinf(latest) ? 0 : OFFERED_DEPTH; queued && left--;
	     queued = queued->next) {
		if (!entry_of(queued)->routes ||
		    sim->jobs[queued->job].submit > latest)
			continue;
		show_job(snapshot, shown, entry_of(queued));
		is_any_single |=
			!waiting_has_second(&sim->waiting, queued->job);
	}
	return is_any_single;
}

bool snapshot_take_oldest(snapshot_t *snapshot)
{
	bool wanted = false;

	for (int i = 0; i < snapshot->sim->partition_count; i++)
		wanted |= show_oldest(snapshot, i);
	if (wanted)
		fill_views(snapshot);
	return wanted;
}
