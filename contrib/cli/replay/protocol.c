#include "contrib/cli/replay/protocol.h"

/* Thresholds come as shares, so 7 of 100 CPUs must not come out below 7. */
#define ROUNDING 1e-6

/* How many of a partition's two thresholds its load exceeds. */
typedef int band_t;
enum {
	BAND_LOW = 0,
	BAND_MIDDLE = 1,
	BAND_HIGH = 2
};

typedef struct {
	double t1, t2;
	bool donor;   /* under hysteresis */
	GArray *take; /* its donors, in the order in which it asks them */
} member_t;

typedef struct {
	protocol_t protocol;
	member_t members[];
} state_t;

static void list_donors(const sim_t *sim, state_t *state)
{
	for (int place = 0; place < sim->partition_count; place++) {
		for (int from = 0; from < sim->partition_count; from++) {
			const sim_partition_t *donor = &sim->partitions[from];

			if (place < donor->knobs.neighbours)
				g_array_append_val(
					state->members[donor->settings
							       ->give[place]]
						.take,
					from);
		}
	}
}

void protocol_begin(sim_t *sim, protocol_t protocol)
{
	state_t *state = g_malloc0(sizeof(state_t) +
				   sim->partition_count * sizeof(member_t));

	state->protocol = protocol;
	for (int i = 0; i < sim->partition_count; i++) {
		sim_partition_t *partition = &sim->partitions[i];
		member_t *member = &state->members[i];
		double cpus = partition->cpus;
		knobs_t knobs = settings_knobs(partition->settings,
					       KNOBS_UNTUNED, cpus);

		member->t1 = protocol.t1 ? protocol.t1[i] : knobs.t1 * cpus;
		member->t2 = protocol.t2 ? protocol.t2[i] : knobs.t2 * cpus;
		member->take = g_array_new(false, false, sizeof(int));
		partition->knobs =
			(knobs_t){ member->t1 / cpus, member->t2 / cpus,
				   knobs.neighbours };
	}
	list_donors(sim, state);
	sim->state = state;
}

void protocol_end(sim_t *sim)
{
	state_t *state = sim->state;

	for (int i = 0; i < sim->partition_count; i++)
		g_array_unref(state->members[i].take);
	g_free(state);
}

static member_t *member_of(const sim_t *sim, int partition)
{
	return &((state_t *) sim->state)->members[partition];
}

static const protocol_t *protocol_of(const sim_t *sim)
{
	return &((const state_t *) sim->state)->protocol;
}

static double load_of(const sim_t *sim, int index)
{
	const sim_partition_t *partition = &sim->partitions[index];

	if (protocol_of(sim)->counts_jobs)
		return partition->running_jobs + partition->line->jobs;
	return sim_load(partition);
}

static double weight_of(const sim_t *sim, uint32_t job)
{
	return protocol_of(sim)->counts_jobs ? 1 : sim->jobs[job].cpus;
}

static bool exceeds(double load, double threshold)
{
	return load > threshold + ROUNDING;
}

/* The band of the partition, as this job sees it. */
static band_t band_of(const sim_t *sim, int partition, uint32_t job)
{
	const member_t *member = member_of(sim, partition);
	double load = load_of(sim, partition) + weight_of(sim, job);

	if (protocol_of(sim)->scheme == PROTOCOL_HYSTERESIS)
		return member->donor ? BAND_HIGH : BAND_LOW;
	return exceeds(load, member->t1) + exceeds(load, member->t2);
}

static void update_layer(const sim_t *sim, int partition)
{
	member_t *member = member_of(sim, partition);

	member->donor = !exceeds(member->donor ? member->t2 : member->t1,
				 load_of(sim, partition));
}

/* Whether jobs leave it, and enter it, in its middle band. */
static bool is_transit(const sim_t *sim, int partition)
{
	const member_t *member = member_of(sim, partition);

	return member->t2 < member->t1 ||
	       protocol_of(sim)->scheme == PROTOCOL_CENTRAL;
}

static int push_target(const sim_t *sim, uint32_t job)
{
	int home = sim->jobs[job].home, target = home;
	const sim_partition_t *donor = &sim->partitions[home];
	band_t lowest = band_of(sim, home, job);

	if (lowest == BAND_MIDDLE && !is_transit(sim, home))
		return home;
	for (int i = 0; i < donor->knobs.neighbours && lowest != BAND_LOW;
	     i++) {
		int to = donor->settings->give[i];
		band_t band = band_of(sim, to, job);

		if (band < lowest &&
		    (band == BAND_LOW || is_transit(sim, to)) &&
		    sim_admits(sim, job, to)) {
			lowest = band;
			target = to;
		}
	}
	return target;
}

void protocol_arrive(sim_t *sim, uint32_t job)
{
	int target = protocol_of(sim)->push ? push_target(sim, job)
					    : sim->jobs[job].home;

	sim_enqueue(sim, job, target);
	update_layer(sim, target);
}

static bool may_pull(const sim_t *sim, uint32_t job, int to)
{
	int home = sim->jobs[job].home;

	if (exceeds(load_of(sim, to) + weight_of(sim, job),
		    member_of(sim, to)->t1))
		return false;
	return (protocol_of(sim)->many_hops || to == home ||
		settings_gives_to(sim->partitions[home].settings, to)) &&
	       sim_admits(sim, job, to);
}

/* Returns the weight of the job that it took, or 0. */
static double pull(sim_t *sim, int to)
{
	const GArray *take = member_of(sim, to)->take;

	if (exceeds(load_of(sim, to) + 1, member_of(sim, to)->t1))
		return 0;
	for (size_t i = 0; i < take->len; i++) {
		int from = g_array_index(take, int, i);
		const queued_t *youngest =
			sim->partitions[from].line->queue.last;
		uint32_t job;

		if (!youngest ||
		    !exceeds(load_of(sim, from), member_of(sim, from)->t2) ||
		    !may_pull(sim, youngest->job, to))
			continue;
		job = youngest->job;
		sim_withdraw(sim, job);
		sim_enqueue(sim, job, to);
		return weight_of(sim, job);
	}
	return 0;
}

void protocol_completed(sim_t *sim, uint32_t job, int partition)
{
	/* A wide job makes room for as much as it weighed. */
	double room = protocol_of(sim)->pull ? weight_of(sim, job) : 0;

	while (room > 0) {
		double taken = pull(sim, partition);

		room = taken > 0 ? room - taken : 0;
	}
	update_layer(sim, partition);
}

static void begin_given(sim_t *sim)
{
	protocol_begin(sim, *sim->setup->protocol);
}

static void begin_arrival(sim_t *sim)
{
	protocol_begin(sim, (protocol_t){ .push = true });
}

const policy_t policy_protocol = {
	.name = "protocol",
	.summary = "the protocol of the Markov model",
	.begin = begin_given,
	PROTOCOL_HOOKS,
};

const policy_t policy_arrival = {
	.name = "arrival",
	.summary = "a job moves on arrival or never, and queues where it goes",
	.begin = begin_arrival,
	PROTOCOL_HOOKS,
};
