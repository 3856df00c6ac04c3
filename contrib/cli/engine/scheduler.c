#include "contrib/cli/engine/scheduler.h"

enum {
	DEEP_QUEUE = 64
};

static const zone_t *zone_of(const scheduler_t *scheduler, int partition)
{
	return scheduler->backfill.zones->partitions[partition].zone;
}

/* Nothing else happens during one of Slurm's cycles. */
static bool holds_locks(const scheduler_t *scheduler)
{
	return scheduler->is_in_cycle &&
	       scheduler->backfill.options.interval > 0;
}

/* What is to be looked at */

static void list_zone(zone_list_t *zones, const zone_t *zone)
{
	if (!zones->has[zone->index])
		*vector_push(zones->list) = zone;
	zones->has[zone->index] = true;
}

static void book_cycle(scheduler_t *scheduler)
{
	double interval = scheduler->backfill.options.interval;

	scheduler->wants_cycle = true;
	if (scheduler->next_cycle < INFINITY || interval == INFINITY ||
	    interval <= 0)
		return;
	scheduler->next_cycle = MAX(interval * ceil(scheduler->now / interval),
				    scheduler->last_cycle + interval);
}

static void look_again(scheduler_t *scheduler, const zone_t *zone,
		       bool at_heads)
{
	scheduler->changes[zone->index]++;
	if (scheduler->backfill.options.merges_ends &&
	    scheduler->backfill.waiting->entry_count)
		book_cycle(scheduler);
	if (!scheduler_has_queue(scheduler, zone))
		return;
	if (at_heads)
		list_zone(&scheduler->for_main, zone);
	list_zone(&scheduler->for_backfill, zone);
	book_cycle(scheduler);
}

static void added(void *context, entry_t *entry)
{
	scheduler_t *scheduler = context;
	const zone_t *zone = zone_of(scheduler, entry->partition);

	scheduler->entry_counts[zone->index]++;
	backfill_added(&scheduler->backfill, entry);
	look_again(scheduler, zone, !entry->queued.previous);
}

static void removing(void *context, entry_t *entry)
{
	scheduler_t *scheduler = context;
	const zone_t *zone = zone_of(scheduler, entry->partition);

	scheduler->entry_counts[zone->index]--;
	if (backfill_removing(&scheduler->backfill, entry,
			      holds_locks(scheduler)) ||
	    !entry->queued.previous)
		look_again(scheduler, zone, !entry->queued.previous);
	/* The next cycle reaches one job more. */
	if (scheduler->was_short)
		book_cycle(scheduler);
}

void scheduler_zone_changed(scheduler_t *scheduler, const zone_t *zone)
{
	backfill_forget(&scheduler->backfill, zone);
	look_again(scheduler, zone, true);
}

static void reordered(void *context, int partition)
{
	scheduler_t *scheduler = context;

	depth_forget(&scheduler->backfill.depth);
	scheduler_zone_changed(scheduler, zone_of(scheduler, partition));
}

void scheduler_started(scheduler_t *scheduler, const start_t *start, double end)
{
	const zone_t *zone = zone_of(scheduler, start->ask.partition);

	backfill_started(&scheduler->backfill, start, end);
	/* The plan that it has upset may have kept others from starting. */
	if (start->keeps_plan)
		scheduler->changes[zone->index]++;
	else
		look_again(scheduler, zone, false);
}

void scheduler_init(scheduler_t *scheduler)
{
	const zones_t *zones = scheduler->backfill.zones;
	int words = 1;

	backfill_init(&scheduler->backfill);
	scheduler->backfill.waiting->listener =
		(waiting_listener_t){ added, removing, reordered, scheduler };
	scheduler->next_cycle = INFINITY;
	scheduler->last_cycle = -INFINITY;
	scheduler->changes = g_new0(uint64_t, zones->all.count);
	scheduler->entry_counts = g_new0(size_t, zones->all.count);
	scheduler->for_main.has = g_new0(bool, zones->all.count);
	scheduler->for_backfill.has = g_new0(bool, zones->all.count);
	vector_each (zone, zones->all)
		words = MAX(words, zone->roomy.word_count);
	scheduler->barred.words = g_new(uint64_t, words);
}

void scheduler_destroy(scheduler_t *scheduler)
{
	backfill_destroy(&scheduler->backfill);
	g_free(scheduler->changes);
	g_free(scheduler->entry_counts);
	g_free(scheduler->for_main.has);
	g_free(scheduler->for_main.list.items);
	g_free(scheduler->for_backfill.has);
	g_free(scheduler->for_backfill.list.items);
	g_free(scheduler->best.placement.items);
	g_free(scheduler->other.placement.items);
	g_free(scheduler->barred.words);
	g_free(scheduler->heads.items);
}

/* The main scheduler */

/* Returns the head of the queue that no limit holds back, or NULL. */
static entry_t *head_of(waiting_t *waiting, int partition)
{
	for (;;) {
		entry_t *head = entry_of(waiting->lines[partition].queue.first);
		ask_t ask;

		if (!head || !head->member->limit_count)
			return head;
		ask_of(waiting->asks, head->queued.job, partition, &ask);
		if (!waiting_park(waiting, head, &ask))
			return head;
	}
}

static void list_heads(scheduler_t *scheduler, const zone_t *zone)
{
	scheduler->heads.count = 0;
	vector_each (index, zone->partitions) {
		entry_t *head = head_of(scheduler->backfill.waiting, *index);
		entry_t **place;

		if (!head)
			continue;
		for (place = vector_push(scheduler->heads);
		     place > scheduler->heads.items &&
		     entry_before(head, place[-1]);
		     place--)
			place[0] = place[-1];
		*place = head;
	}
}

/* A job that does not fit keeps its partition's nodes from all behind it. */
static bool find_by_priority(scheduler_t *scheduler, const zone_t *zone,
			     start_t *start)
{
	backfill_t *backfill = &scheduler->backfill;
	node_set_t *barred = &scheduler->barred;
	fit_terms_t terms = { .now = scheduler->now };

	list_heads(scheduler, zone);
	barred->word_count = zone->roomy.word_count;
	vector_each (head, scheduler->heads) {
		const zone_partition_t *partition =
			&backfill->zones->partitions[(*head)->partition];

		if (may_fit(partition, (*head)->queued.width.cpus)) {
			start->entry = *head;
			start->keeps_plan = false;
			ask_of(backfill->waiting->asks, (*head)->queued.job,
			       (*head)->partition, &start->ask);
			if (fit_now(backfill->fitter, &start->ask, terms,
				    &start->placement))
				return true;
		}
		for (int i = 0; i < barred->word_count; i++)
			barred->words[i] =
				partition->nodes.words[i] |
				(terms.barred ? barred->words[i] : 0);
		terms.barred = barred;
	}
	return false;
}

static bool find_by_backfill(scheduler_t *scheduler, const zone_t *zone,
			     start_t *start)
{
	return backfill_find(&scheduler->backfill, zone, scheduler->now, start);
}

/* The first job of any of the zones. Those that have none leave the list. */
static bool find_first(scheduler_t *scheduler, zone_list_t *zones,
		       bool (*find)(scheduler_t *, const zone_t *, start_t *))
{
	bool found = false;

	for (size_t i = 0; i < zones->list.count;) {
		const zone_t *zone = zones->list.items[i];
		start_t better;

		if (!find(scheduler, zone,
			  found ? &scheduler->other : &scheduler->best)) {
			zones->has[zone->index] = false;
			zones->list.items[i] =
				zones->list.items[--zones->list.count];
			continue;
		}
		if (!scheduler->zones_compete)
			return true;
		if (found && entry_before(scheduler->other.entry,
					  scheduler->best.entry)) {
			better = scheduler->other;
			scheduler->other = scheduler->best;
			scheduler->best = better;
		}
		found = true;
		i++;
	}
	return found;
}

/* Cycles */

static bool is_cycle_due(const scheduler_t *scheduler)
{
	return scheduler->is_in_cycle ||
	       scheduler->now >= scheduler->next_cycle ||
	       (scheduler->wants_cycle &&
		scheduler->backfill.options.interval <= 0);
}

/* A short depth, or windows that other zones' ends shift, concern all zones. */
static void begin_cycle(scheduler_t *scheduler)
{
	backfill_t *backfill = &scheduler->backfill;
	bool is_short = depth_is_short(&backfill->depth);
	bool merges_ends = backfill->options.merges_ends;

	vector_each (zone, backfill->zones->all) {
		if (!is_short && !scheduler->was_short && !merges_ends)
			break;
		if (!scheduler_has_queue(scheduler, zone))
			continue;
		list_zone(&scheduler->for_backfill, zone);
		if (merges_ends) {
			backfill_forget(backfill, zone);
			scheduler->changes[zone->index]++;
		}
	}
	scheduler->was_short = is_short;
	scheduler->is_in_cycle = true;
	scheduler->wants_cycle = false;
	scheduler->last_cycle = scheduler->now;
	scheduler->next_cycle = INFINITY;
}

static void end_cycle(scheduler_t *scheduler)
{
	bool kept_plans = holds_locks(scheduler) && scheduler->zones_compete;

	scheduler->is_in_cycle = false;
	vector_each (zone, scheduler->backfill.zones->all) {
		if (!kept_plans)
			break;
		if (backfill_end_cycle(&scheduler->backfill, zone))
			look_again(scheduler, zone, false);
	}
}

bool scheduler_awaits_cycle(const scheduler_t *scheduler, const zone_t *zone)
{
	return scheduler->entry_counts[zone->index] > DEEP_QUEUE &&
	       scheduler->for_backfill.has[zone->index] &&
	       scheduler->next_cycle < INFINITY &&
	       scheduler->last_cycle < scheduler->now;
}

bool scheduler_is_settled(const scheduler_t *scheduler)
{
	return !scheduler->for_main.list.count && !is_cycle_due(scheduler) &&
	       !scheduler->backfill.waiting->to_review.count;
}

const start_t *scheduler_next(scheduler_t *scheduler)
{
	for (;;) {
		waiting_catch_up(scheduler->backfill.waiting);
		if (scheduler_is_settled(scheduler))
			return NULL;
		if (!holds_locks(scheduler) &&
		    find_first(scheduler, &scheduler->for_main,
			       find_by_priority))
			return &scheduler->best;
		if (!is_cycle_due(scheduler))
			continue;
		if (!scheduler->is_in_cycle)
			begin_cycle(scheduler);
		if (find_first(scheduler, &scheduler->for_backfill,
			       find_by_backfill))
			return &scheduler->best;
		end_cycle(scheduler);
	}
}

const start_t *scheduler_at_once(scheduler_t *scheduler, uint32_t job,
				 int partition)
{
	backfill_t *backfill = &scheduler->backfill;
	waiting_t *waiting = backfill->waiting;
	uint32_t cpus =
		g_array_index(waiting->trace->jobs, trace_job_t, job).cpus;
	const partition_list_t *choices =
		waiting_choices(waiting, job, partition);
	start_t *start = &scheduler->best;

	start->entry = NULL;
	start->keeps_plan = false;
	vector_each (choice, *choices) {
		if (!may_fit(&backfill->zones->partitions[*choice], cpus))
			continue;
		ask_of(waiting->asks, job, *choice, &start->ask);
		if (start->ask.refusal ||
		    limits_obstacle(waiting->limits, &start->ask))
			continue;
		if (scheduler_has_queue(scheduler,
					zone_of(scheduler, *choice)) ||
		    waiting->to_review.count)
			return NULL;
		if (fit_now(backfill->fitter, &start->ask,
			    (fit_terms_t){ .now = scheduler->now },
			    &start->placement))
			return start;
	}
	return NULL;
}

void scheduler_set_time(scheduler_t *scheduler, double now)
{
	scheduler->now = scheduler->backfill.waiting->now = now;
}
