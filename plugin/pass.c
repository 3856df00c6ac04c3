#include "plugin/pass.h"

#include "plugin/gate.h"
#include "plugin/journal.h"
#include "plugin/screen.h"
#include "plugin/standing.h"

enum {
	REMEMBERED_REFUSALS = 16384,
	/* A refusal stands this long at most, since not all its causes show. */
	LASTING_SECONDS = 15,
	PASSING_SECONDS = 5
};

/* For a pass in all, and for a stretch of it that starts no job. */
static const double PASS_SECONDS = 4, FRUITLESS_SECONDS = 0.02;

typedef struct {
	uint64_t key;	/* the job's shape and the route */
	uint64_t print; /* of the receiver, if the refusal depends on its state
			 */
	time_t expires;
	verdict_t verdict;
} refusal_t;

struct passes {
	refusal_t refusals[REMEMBERED_REFUSALS];
	uint16_t sweep; /* lasts until a pass has reached the end */
};

typedef struct {
	passes_t *passes;
	balancer_t *balancer;
	gate_t gate;

	double began, last_move; /* in CPU time */
	bool is_deep, has_begun, cut_short;
} pass_t;

passes_t *passes_create(void)
{
	passes_t *passes = xmalloc(sizeof(*passes));

	passes->sweep = 1;
	return passes;
}

void passes_free(passes_t *passes)
{
	xfree(passes);
}

bool pass_is_crowded(const balancer_t *balancer)
{
	return GLANCE(slurmctld_config.server_thread_count) >=
	       balancer->rpc_limit;
}

static uint64_t print_of(const balancer_t *balancer, int receiver)
{
	uint64_t print = 0;

	array_each (other, balancer->layout.partitions[receiver].overlaps)
		print += balancer->census[*other].supply_print +
			 balancer->census[*other].demand_print;
	return print;
}

static uint64_t key_of(const balancer_t *balancer, const move_t *move)
{
	uint64_t route =
		(uint64_t) balancer->layout.partitions[move->from].name_hash
			<< 32 |
		balancer->layout.partitions[move->to].name_hash;
	uint64_t setup = (uint64_t) move->withheld << 56 ^
			 (uint64_t) balancer->configuration << 32 ^
			 GLANCE(last_part_update);

	return hash_mix(
		hash_mix(balancer_entry(balancer, move->job->id)->shape, route),
		setup);
}

static bool is_lasting(const verdict_t *verdict)
{
	return verdict->reason >= REASON_GUEST_TIME && !verdict->hangs_on_room;
}

static bool still_stands(const balancer_t *balancer, const refusal_t *refusal,
			 uint64_t key, int receiver)
{
	return refusal->key == key && refusal->expires > balancer->now &&
	       (is_lasting(&refusal->verdict) ||
		refusal->print == print_of(balancer, receiver));
}

static void remember(const balancer_t *balancer, refusal_t *refusal,
		     uint64_t key, int receiver, const verdict_t *verdict)
{
	reason_t reason = verdict->reason;

	/* These are about one job, not about its shape. */
	if (reason == REASON_CHANGED || reason == REASON_STARTS_AT_HOME ||
	    reason == REASON_NOT_RUNNABLE)
		return;
	/* A second change within the second would not show in the key. */
	if (last_part_update >= time(NULL))
		return;
	*refusal = (refusal_t){ key, print_of(balancer, receiver),
				balancer->now + (is_lasting(verdict)
							 ? LASTING_SECONDS
							 : PASSING_SECONDS),
				*verdict };
}

static move_record_t describe(const balancer_t *balancer, const move_t *move,
			      const job_record_t *job, double cpus)
{
	const partition_view_t *donor = &balancer->views[move->from],
			       *receiver = &balancer->views[move->to];
	time_t now = time(NULL);

	return (move_record_t){
		.job_id = job->job_id,
		.at = now,
		.cpus = cpus,
		.waited = fmax(now - move->job->eligible, 0),
		.donor_level = rule_level(donor),
		.t2 = rule_t2_for(balancer->settings, balancer->views,
				  balancer->now, move),
		.receiver_level = rule_level(receiver),
		.t1 = rule_effective_knobs(receiver->knobs).t1,
	};
}

static void book_guest(balancer_t *balancer, const move_t *move,
		       const attempt_t *attempt)
{
	entry_t *entry = balancer_entry(balancer, move->job->id);
	partition_view_t *view = &balancer->views[move->to];
	move_record_t record = describe(balancer, move, attempt->job,
					attempt->job->total_cpus);
	int first_node = 0;
	resources_t held = layout_add_job(&balancer->layout, attempt->job, true,
					  &first_node);
	resources_t unforeseen = resources_sub(held, move->job->need);

	view->allocated = resources_add(view->allocated, unforeseen);
	view->lent = resources_add(view->lent, unforeseen);
	*array_push(balancer->guests) =
		(guest_t){ attempt->job->job_id, move->from };
	entry->settled = false;
	if (attempt->job->job_id == entry->job_id) {
		entry->was_guest = entry->on_nodes = true;
		entry->partition = move->to;
	}
	traffic_add_move(&balancer->traffic, attempt->home, attempt->receiver,
			 &record);
	journal_move("move", attempt, &record);
}

static void book_would_be_guest(balancer_t *balancer, const move_t *move,
				const attempt_t *attempt)
{
	entry_t *entry = balancer_entry(balancer, move->job->id);
	array_entry_t *array =
		is_array_remainder(attempt->job)
			? ledger_find_array(&balancer->ledger,
					    attempt->job->array_job_id)
			: NULL;
	move_record_t record =
		describe(balancer, move, attempt->job, attempt->held.cpus);

	if (array)
		array->would_move_at += (record.at - array->would_move_at) /
					++array->would_move;
	else
		entry->would_move_at = record.at;
	entry->settled = false;
	*array_push(balancer->bookings) =
		(booking_t){ attempt->receiver->name_hash, attempt->held,
			     record.at + (time_t) ceilf(move->job->predicted) };
	if (!balancer->observed.would_move++)
		balancer->observed.since = record.at;
	journal_move("would_move", attempt, &record);
}

static verdict_t try_move(pass_t *pass, const move_t *move)
{
	balancer_t *balancer = pass->balancer;
	counters_t *counters = &balancer->counters;
	bool for_real = balancer->settings->mode == MODE_ON;
	double began = cpu_seconds(), took;
	attempt_t attempt;
	bool moved = gate_try(&pass->gate, move, for_real, &attempt);

	if (moved)
		(for_real ? book_guest : book_would_be_guest)(balancer, move,
							      &attempt);
	took = cpu_seconds() - began;
	if (moved) {
		pass->last_move = began + took;
		counters->start_seconds += took;
	} else {
		counters->probes++;
		counters->probe_seconds += took;
	}
	return attempt.verdict;
}

static reason_t start(void *context, const move_t *move)
{
	pass_t *pass = context;
	balancer_t *balancer = pass->balancer;
	const partition_t *partitions = balancer->layout.partitions;
	entry_t *entry = balancer_entry(balancer, move->job->id);
	uint64_t key = key_of(balancer, move);
	refusal_t *refusal = &pass->passes->refusals[key % REMEMBERED_REFUSALS];
	verdict_t verdict = { .reason = REASON_ROUTE_CLOSED };

	entry->sweep = pass->passes->sweep;
	if (!pass->has_begun)
		pass->last_move = cpu_seconds();
	pass->has_begun = true;
	if (pass->is_deep && !screen_admits(&pass->gate, entry, move->to))
		return REASON_NO_NODES;
	if (still_stands(balancer, refusal, key, move->to)) {
		verdict = refusal->verdict;
	} else if (!traffic_closed_for(
			   &balancer->traffic, &partitions[move->from],
			   &partitions[move->to], entry->user, balancer->now)) {
		verdict = try_move(pass, move);
		if (verdict.reason)
			remember(balancer, refusal, key, move->to, &verdict);
	}
	if (!verdict.reason)
		entry->sweep = 0; /* its array's other tasks have had no turn */
	else if (!(rule_allowance_for(verdict.reason) & move->withheld))
		journal_refusal(balancer, move, &verdict);
	return verdict.reason;
}

static bool exhausted(void *context)
{
	pass_t *pass = context;
	double now;

	gate_yield(&pass->gate);
	/* However slow the way here was, one job gets its turn. */
	if (!pass->has_begun)
		return false;
	now = cpu_seconds();
	pass->cut_short |=
		pass->gate.stale || now - pass->began > PASS_SECONDS ||
		now - pass->last_move > FRUITLESS_SECONDS ||
		(!pass->gate.locked && pass_is_crowded(pass->balancer));
	return pass->cut_short;
}

bool pass_run(passes_t *passes, balancer_t *balancer,
	      const _Atomic unsigned *configuration)
{
	pass_t pass = { .passes = passes,
			.balancer = balancer,
			.gate = { .balancer = balancer,
				  .configuration = configuration },
			.began = cpu_seconds() };

	pass.is_deep = screen_is_due(balancer);
	screen_queues(balancer, passes->sweep, pass.is_deep);
	rule_pass(balancer->rule, balancer->views, balancer->now,
		  &(rule_host_t){ .start = start,
				  .exhausted = exhausted,
				  .context = &pass });
	gate_close(&pass.gate);
	if (pass.cut_short || pass.gate.stale)
		return false;
	passes->sweep = passes->sweep % UINT16_MAX + 1;
	for (int i = 0; i < balancer->layout.partition_count; i++)
		if (balancer->settings->partitions[i].offer == OFFER_ARRIVAL)
			array_each (waiting, balancer->census[i].queue)
				balancer_entry(balancer, waiting->id)->offered =
					true;
	return true;
}
