#include "contrib/cli/replay/dispatchers.h"

#include "contrib/cli/replay/protocol.h"

int dispatch_choices(const sim_t *sim, uint32_t job, int *choices)
{
	const trace_job_t *record = &sim->jobs[job];
	const partition_settings_t *home =
		sim->partitions[record->home].settings;
	int count = 0;

	choices[count++] = record->home;
	for (int i = 0; i < home->give_count; i++)
		if (sim_admits(sim, job, home->give[i]))
			choices[count++] = home->give[i];
	return count;
}

/* A tie goes to home. */
static int best_choice(const sim_t *sim, uint32_t job,
		       bool (*is_better)(const sim_t *sim, int a, int b))
{
	int choices[TRACE_MAX_PARTITIONS];
	int count = dispatch_choices(sim, job, choices), best = choices[0];

	for (int i = 1; i < count; i++)
		if (is_better(sim, choices[i], best))
			best = choices[i];
	return best;
}

static void send_at_random(sim_t *sim, uint32_t job)
{
	int choices[TRACE_MAX_PARTITIONS];
	int count = dispatch_choices(sim, job, choices);

	sim_enqueue(sim, job, choices[sim_random(sim, count)]);
}

const policy_t policy_random = {
	.name = "random",
	.summary = "each job goes to a partition drawn at random",
	.arrive = send_at_random,
};

/* Per partition: one more than the index of a job or a partition, or 0. */
static void begin_marks(sim_t *sim)
{
	sim->state = g_new0(uint32_t, sim->partition_count);
}

/* Unlike one shared pointer, this keeps the turns fair within each group. */
static bool was_served_earlier(const sim_t *sim, int a, int b)
{
	const uint32_t *last_job = sim->state;

	return last_job[a] < last_job[b];
}

static void send_in_turn(sim_t *sim, uint32_t job)
{
	uint32_t *last_job = sim->state;
	int to = best_choice(sim, job, was_served_earlier);

	last_job[to] = job + 1;
	sim_enqueue(sim, job, to);
}

const policy_t policy_round_robin = {
	.name = "round-robin",
	.summary = "the partitions take jobs in turn",
	.begin = begin_marks,
	.arrive = send_in_turn,
};

static bool has_shorter_queue(const sim_t *sim, int a, int b)
{
	const sim_partition_t *first = &sim->partitions[a];
	const sim_partition_t *second = &sim->partitions[b];
	double gap = first->line->demand.cpus / first->cpus -
		     second->line->demand.cpus / second->cpus;

	return gap != 0 ? gap < 0 : sim_level(first) < sim_level(second);
}

static void send_to_shortest(sim_t *sim, uint32_t job)
{
	sim_enqueue(sim, job, best_choice(sim, job, has_shorter_queue));
}

const policy_t policy_shortest_queue = {
	.name = "shortest-queue",
	.summary = "each job joins the shortest queue, relative to CPUs",
	.arrive = send_to_shortest,
};

static void begin_central(sim_t *sim)
{
	protocol_begin(
		sim, (protocol_t){ .scheme = PROTOCOL_CENTRAL, .push = true });
}

const policy_t policy_central = {
	.name = "central",
	.summary = "each job goes below T1 if it can, or else below T2",
	.begin = begin_central,
	PROTOCOL_HOOKS,
};

static void begin_receiver(sim_t *sim)
{
	protocol_begin(sim, (protocol_t){ .pull = true });
}

const policy_t policy_receiver = {
	.name = "receiver",
	.summary = "a partition that drops below T1 pulls a waiting job",
	.begin = begin_receiver,
	PROTOCOL_HOOKS,
};

static void begin_symmetric(sim_t *sim)
{
	protocol_begin(sim, (protocol_t){ .push = true, .pull = true });
}

const policy_t policy_symmetric = {
	.name = "symmetric",
	.summary = "arrival and receiver together",
	.begin = begin_symmetric,
	PROTOCOL_HOOKS,
};

static void begin_bookings(sim_t *sim)
{
	begin_marks(sim);
	for (int i = 0; i < sim->partition_count; i++) {
		sim_partition_t *partition = &sim->partitions[i];

		partition->knobs = settings_knobs(
			partition->settings, KNOBS_UNTUNED, partition->cpus);
	}
}

static bool is_neighbour(const sim_partition_t *donor, int partition)
{
	return settings_place(donor->settings, partition) <
	       donor->knobs.neighbours;
}

/* Each completion renews the partition's one booking, at its fullest donor. */
static void book(sim_t *sim, uint32_t job G_GNUC_UNUSED, int partition)
{
	const sim_partition_t *receiver = &sim->partitions[partition];
	uint32_t *booked_at = sim->state;
	double fullest = 0;

	booked_at[partition] = 0;
	if (sim_level(receiver) >= receiver->knobs.t1)
		return;
	for (int i = 0; i < sim->partition_count; i++) {
		const sim_partition_t *donor = &sim->partitions[i];
		double level = sim_level(donor);

		if (level >= donor->knobs.t2 && level > fullest &&
		    is_neighbour(donor, partition)) {
			fullest = level;
			booked_at[partition] = i + 1;
		}
	}
}

/* A booking lapses if home has room for the arrival after all. */
static void honour_booking(sim_t *sim, uint32_t job)
{
	int choices[TRACE_MAX_PARTITIONS];
	int count = dispatch_choices(sim, job, choices), to = choices[0];
	const sim_partition_t *home = &sim->partitions[to];
	double level = (sim_load(home) + sim->jobs[job].cpus) / home->cpus;
	uint32_t *booked_at = sim->state;

	for (int i = 1; i < count && to == choices[0]; i++) {
		if (booked_at[choices[i]] != choices[0] + 1U)
			continue;
		booked_at[choices[i]] = 0;
		if (level > home->knobs.t2)
			to = choices[i];
	}
	sim_enqueue(sim, job, to);
}

const policy_t policy_reservation = {
	.name = "reservation",
	.summary = "a partition that drops below T1 books a donor's next job",
	.begin = begin_bookings,
	.arrive = honour_booking,
	.completed = book,
};
