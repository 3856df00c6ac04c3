#include "contrib/cli/engine/waiting.h"

enum {
	/* Of the jobs at one gate: in the queues at once, and looked at. */
	MOST_LET_GO = 8,
	MOST_REVIEWED = 64,
	/*
	 * So that an overload takes linear time, ranking waits for credit. It
	 * costs one for each entry, and each job earns some.
	 */
	FIRST_CREDIT = 20 * 1000 * 1000,
	CREDIT_PER_JOB = 40
};

/* The jobs that wait at one limit for one partition. */
typedef struct gate {
	uint32_t counter;
	int partition;
	int next; /* of the same counter, or -1 */
	queue_t parked;
	int let_go;
	bool is_to_review;
} gate_t;

typedef struct {
	uint32_t job;
	int partition;
} held_task_t;

typedef struct {
	unsigned queued;
	VECTOR(held_task_t) held;
	size_t next;
} array_t;

static void free_array(void *array)
{
	g_free(((array_t *) array)->held.items);
	g_free(array);
}

void waiting_init(waiting_t *waiting)
{
	waiting->lines = g_new0(line_t, waiting->site->partitions->len);
	waiting->entries = g_new0(entry_t *, waiting->trace->jobs->len);
	waiting->arrays = g_hash_table_new_full(NULL, NULL, NULL, free_array);
	waiting->homes = homes_new(waiting->site, waiting->trace);
	waiting->ranked_at = -INFINITY;
	waiting->credit = FIRST_CREDIT;
}

static void free_entries(entry_t *entry)
{
	for (entry_t *next; entry; entry = next) {
		next = entry->sibling;
		g_free(entry);
	}
}

void waiting_destroy(waiting_t *waiting)
{
	for (guint i = 0; i < waiting->site->partitions->len; i++) {
		queue_destroy(&waiting->lines[i].queue);
		g_free(waiting->lines[i].choices.items);
	}
	vector_each (gate, waiting->gates)
		queue_destroy(&gate->parked);
	for (guint i = 0; i < waiting->trace->jobs->len; i++)
		free_entries(waiting->entries[i]);
	free_entries(waiting->spare);
	g_hash_table_unref(waiting->arrays);
	homes_destroy(&waiting->homes);
	g_free(waiting->choices.items);
	g_free(waiting->lines);
	g_free(waiting->entries);
	g_free(waiting->gates.items);
	g_free(waiting->first_gates.items);
	g_free(waiting->to_review.items);
}

/* Priorities */

static double ageless_priority(const waiting_t *waiting, const entry_t *entry)
{
	return entry->size_priority +
	       priority_of_member(waiting->priorities, entry->member);
}

float waiting_standing(const waiting_t *waiting, const entry_t *entry)
{
	return waiting->priorities ? MAX(ageless_priority(waiting, entry),
					 1 + waiting->site->priority.age / 100)
				   : 1;
}

static void rank(const waiting_t *waiting, entry_t *entry)
{
	double waited = MAX(waiting->ranked_at - entry->since, 0), priority;

	if (!waiting->priorities || entry->has_own_rank)
		return;
	priority = ageless_priority(waiting, entry) +
		   priority_of_age(&waiting->site->priority, waited);
	entry->queued.rank = -(double) (uint64_t) MAX(priority, 1);
}

static bool rank_queue(waiting_t *waiting, queue_t *queue)
{
	for (queued_t *queued = queue->first; queued; queued = queued->next)
		rank(waiting, entry_of(queued));
	waiting->credit -= (double) queue->length;
	return queue_sort(queue);
}

static double period_of(const waiting_t *waiting)
{
	return waiting->site->priority.period;
}

static void rank_if_due(waiting_t *waiting)
{
	if (!waiting->priorities || waiting->credit < 0 ||
	    waiting->now < waiting->ranked_at + period_of(waiting))
		return;
	waiting->ranked_at =
		period_of(waiting) * floor(waiting->now / period_of(waiting));
	priorities_recalculate(waiting->priorities, waiting->now);
	vector_each (gate, waiting->gates)
		rank_queue(waiting, &gate->parked);
	for (int i = 0; i < (int) waiting->site->partitions->len; i++)
		if (rank_queue(waiting, &waiting->lines[i].queue))
			waiting->listener.reordered(waiting->listener.context,
						    i);
}

double waiting_next_ranking(const waiting_t *waiting)
{
	double next = waiting->ranked_at + period_of(waiting);

	return waiting->priorities && waiting->entry_count > 1 &&
			       next > waiting->now
		       ? next
		       : INFINITY;
}

/* Queues and limits */

static void review(waiting_t *waiting, int index)
{
	gate_t *gate = &waiting->gates.items[index];

	if (gate->is_to_review || !gate->parked.length)
		return;
	gate->is_to_review = true;
	*vector_push(waiting->to_review) = index;
}

static int first_gate(const waiting_t *waiting, uint32_t counter)
{
	return counter < waiting->first_gates.count
		       ? waiting->first_gates.items[counter]
		       : -1;
}

static int gate_for(waiting_t *waiting, uint32_t counter, int partition)
{
	int first = first_gate(waiting, counter);

	for (int i = first; i >= 0; i = waiting->gates.items[i].next)
		if (waiting->gates.items[i].partition == partition)
			return i;
	while (waiting->first_gates.count <= counter)
		*vector_push(waiting->first_gates) = -1;
	*vector_push(waiting->gates) = (gate_t){ .counter = counter,
						 .partition = partition,
						 .next = first };
	return waiting->first_gates.items[counter] =
		       (int) waiting->gates.count - 1;
}

static void enter_queue(waiting_t *waiting, entry_t *entry)
{
	queue_add(&waiting->lines[entry->partition].queue, &entry->queued);
	waiting->entry_count++;
	waiting->listener.added(waiting->listener.context, entry);
}

static void leave_queue(waiting_t *waiting, entry_t *entry)
{
	waiting->listener.removing(waiting->listener.context, entry);
	queue_remove(&waiting->lines[entry->partition].queue, &entry->queued);
	waiting->entry_count--;
	if (entry->let_go_by < 0)
		return;
	waiting->gates.items[entry->let_go_by].let_go--;
	review(waiting, entry->let_go_by);
	entry->let_go_by = -1;
}

static void leave_gate(waiting_t *waiting, entry_t *entry)
{
	line_t *line = &waiting->lines[entry->partition];

	queue_remove(&waiting->gates.items[entry->parked_at].parked,
		     &entry->queued);
	line->parked = resources_sub(line->parked, entry_demand(entry));
	entry->parked_at = -1;
}

bool waiting_park(waiting_t *waiting, entry_t *entry, const ask_t *ask)
{
	const shared_limit_t *limit = limits_obstacle(waiting->limits, ask);
	line_t *line = &waiting->lines[entry->partition];

	if (!limit)
		return false;
	leave_queue(waiting, entry);
	entry->parked_at = gate_for(waiting, limit->counter, entry->partition);
	line->parked = resources_add(line->parked, entry_demand(entry));
	queue_add(&waiting->gates.items[entry->parked_at].parked,
		  &entry->queued);
	return true;
}

void waiting_limits_eased(waiting_t *waiting, const membership_t *member)
{
	for (int i = 0; i < member->limit_count; i++)
		for (int gate = first_gate(waiting, member->limits[i].counter);
		     gate >= 0; gate = waiting->gates.items[gate].next)
			review(waiting, gate);
}

/* Each that leaves the queue again makes way for another. */
static void let_go(waiting_t *waiting, int index)
{
	gate_t *gate = &waiting->gates.items[index];
	queued_t *next = gate->parked.first;

	gate->is_to_review = false;
	for (int i = 0; next && i < MOST_REVIEWED && gate->let_go < MOST_LET_GO;
	     i++) {
		entry_t *entry = entry_of(next);
		tres_t tres = { entry_need(entry), 0, 1 };
		const shared_limit_t *limit =
			limit_of(entry->member, gate->counter);
		ask_t ask;

		next = next->next;
		if (!limit_allows(waiting->limits, limit, tres))
			continue;
		ask_of(waiting->asks, entry->queued.job, entry->partition,
		       &ask);
		if (!limit_allows(waiting->limits, limit, ask_tres(&ask)))
			continue;
		leave_gate(waiting, entry);
		entry->let_go_by = index;
		gate->let_go++;
		enter_queue(waiting, entry);
	}
}

void waiting_catch_up(waiting_t *waiting)
{
	if (waiting->entry_count)
		rank_if_due(waiting);
	while (waiting->to_review.count)
		let_go(waiting,
		       waiting->to_review.items[--waiting->to_review.count]);
}

/* Jobs */

static const trace_job_t *job_at(const waiting_t *waiting, uint32_t job)
{
	return &g_array_index(waiting->trace->jobs, trace_job_t, job);
}

static entry_t *new_entry(waiting_t *waiting, const ask_t *ask,
			  seniority_t seniority)
{
	const request_t *request = &ask->request;
	entry_t *entry = waiting->spare ? waiting->spare : g_new0(entry_t, 1);

	waiting->spare = entry->sibling;
	*entry = (entry_t){
		.queued = { .width = ask_width(ask),
			    .limit = asks_limit(waiting->asks, ask->job),
			    .job = ask->job,
			    .rank = seniority.rank },
		.member = ask->member,
		.memory = request->total.memory,
		.partition = ask->partition,
		.tier = site_partition(waiting->site, ask->partition)->tier,
		.has_own_rank = seniority.rank != 0,
		.since = seniority.since,
		.sibling = waiting->entries[ask->job],
		.parked_at = -1,
		.let_go_by = -1,
	};
	waiting->entries[ask->job] = entry;
	if (waiting->priorities)
		entry->size_priority = priority_of_size(
			waiting->priorities, ask->partition, request->total,
			request->min_nodes, ask->limit);
	rank(waiting, entry);
	return entry;
}

/* NULL if the job waits for only that one. */
static const partition_list_t *homes_if_sent(waiting_t *waiting, uint32_t job,
					     int partition)
{
	const trace_job_t *record = job_at(waiting, job);

	return partition == record->home ? homes_of(&waiting->homes, record)
					 : NULL;
}

const partition_list_t *waiting_choices(waiting_t *waiting, uint32_t job,
					int partition)
{
	const partition_list_t *homes = homes_if_sent(waiting, job, partition);
	partition_list_t *choices = &waiting->choices;

	if (!homes)
		return &waiting->lines[partition].choices;
	choices->count = 0;
	vector_each (home, *homes)
		vector_each (choice, waiting->lines[*home].choices)
			if (!partition_list_has(choices, *choice))
				*vector_push(*choices) = *choice;
	partition_list_sort(choices, waiting->site);
	return choices;
}

static void queue_job(waiting_t *waiting, uint32_t job, int partition,
		      seniority_t seniority)
{
	const partition_list_t *homes = homes_if_sent(waiting, job, partition);
	const partition_list_t *choices =
		waiting_choices(waiting, job, partition);

	vector_each (choice, *choices) {
		entry_t *entry;
		ask_t ask;

		ask_of(waiting->asks, job, *choice, &ask);
		if (ask.refusal)
			continue;
		entry = new_entry(waiting, &ask, seniority);
		entry->place = choice - choices->items;
		entry->homes = homes ? homes->count * partition_list_has(
							      homes, *choice)
				     : *choice == partition;
		enter_queue(waiting, entry);
		if (entry->homes && waiting->newcomers.hear)
			waiting->newcomers.hear(waiting->newcomers.context,
						entry);
	}
}

static void count_demand(waiting_t *waiting, uint32_t job, int partition,
			 int sign)
{
	const partition_list_t only = { &partition, 1, 1 };
	const partition_list_t *homes =
		homes_if_sent(waiting, job, partition) ?: &only;
	ask_t ask;

	ask_of(waiting->asks, job, partition, &ask);
	waiting->job_count += sign;
	vector_each (home, *homes) {
		line_t *line = &waiting->lines[*home];

		line->jobs += sign;
		line->demand = resources_add(
			line->demand,
			resources_scale(ask.request.total,
					sign / (double) homes->count));
		/* Shares leave rounding errors behind. */
		if (!line->jobs)
			line->demand = (resources_t){ 0 };
	}
}

static void count_second(waiting_t *waiting, const entry_t *entry, int sign)
{
	line_t *line = &waiting->lines[entry->partition];

	waiting->second_count += sign;
	line->incoming_count += sign;
	line->incoming = resources_add(
		line->incoming, resources_scale(entry_need(entry), sign));
}

/* Returns NULL for a job that is never held back as a task. */
static void *array_key(const waiting_t *waiting, uint32_t job)
{
	uint32_t id = waiting->site->backfill.array_tasks
			      ? job_at(waiting, job)->array
			      : 0;

	/* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only a key. */
	return GUINT_TO_POINTER(id);
}

/* Backfill tries only so many tasks of an array, and counts no others. */
static bool hold_task(waiting_t *waiting, uint32_t job, int partition,
		      bool must_queue)
{
	void *key = array_key(waiting, job);
	array_t *array = key ? g_hash_table_lookup(waiting->arrays, key) : NULL;

	if (!key)
		return false;
	if (!array)
		g_hash_table_insert(waiting->arrays, key,
				    array = g_new0(array_t, 1));
	if (must_queue || array->queued < waiting->site->backfill.array_tasks) {
		array->queued++;
		return false;
	}
	*vector_push(array->held) = (held_task_t){ job, partition };
	return true;
}

static void queue_next_task(waiting_t *waiting, uint32_t job)
{
	void *key = array_key(waiting, job);
	array_t *array = key ? g_hash_table_lookup(waiting->arrays, key) : NULL;

	if (array && array->next < array->held.count) {
		held_task_t task = array->held.items[array->next++];

		queue_job(waiting, task.job, task.partition,
			  (seniority_t){
				  .since = job_at(waiting, task.job)->submit });
	} else if (array && !--array->queued) {
		g_hash_table_remove(waiting->arrays, key);
	}
}

void waiting_add(waiting_t *waiting, uint32_t job, int partition,
		 seniority_t seniority)
{
	waiting->credit += CREDIT_PER_JOB;
	rank_if_due(waiting);
	count_demand(waiting, job, partition, 1);
	if (!hold_task(waiting, job, partition, seniority.rank != 0))
		queue_job(waiting, job, partition, seniority);
}

void waiting_add_second(waiting_t *waiting, const ask_t *ask)
{
	double since = waiting->entries[ask->job]->since;
	entry_t *entry =
		new_entry(waiting, ask, (seniority_t){ .since = since });

	entry->place = UINT16_MAX;
	entry->is_second = true;
	count_second(waiting, entry, 1);
	enter_queue(waiting, entry);
}

void waiting_remove(waiting_t *waiting, uint32_t job, int partition)
{
	while (waiting->entries[job]) {
		entry_t *entry = waiting->entries[job];

		(entry->parked_at < 0 ? leave_queue : leave_gate)(waiting,
								  entry);
		if (entry->is_second)
			count_second(waiting, entry, -1);
		waiting->entries[job] = entry->sibling;
		entry->sibling = waiting->spare;
		waiting->spare = entry;
	}
	count_demand(waiting, job, partition, -1);
	queue_next_task(waiting, job);
}
