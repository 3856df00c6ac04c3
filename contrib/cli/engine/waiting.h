/*
 * The jobs that wait, in each partition's queue by priority. Those that could
 * not start anyway are kept out of the queues, so that no pass walks over them:
 * jobs at a limit, and all but the first tasks of an array.
 */
#ifndef SPILLWAY_ENGINE_WAITING_H
#define SPILLWAY_ENGINE_WAITING_H

#include "contrib/cli/engine/homes.h"
#include "contrib/cli/engine/limits.h"
#include "contrib/cli/site/priority.h"

/* A job in one partition's queue. */
typedef struct entry {
	queued_t queued; /* first, so that the queue's entries are these */
	const membership_t *member;
	float memory;
	uint16_t partition, tier;
	uint16_t place; /* among the job's partitions */
	uint16_t
		homes; /* that share its demand, or 0 if this is none of them */
	bool is_second;	 /* from waiting_add_second() */
	uint32_t tested; /* depth.h's */
	uint64_t routes; /* the policy's */

	/* The module's own */
	bool has_own_rank;
	float size_priority;
	double since;
	struct entry *sibling;
	int parked_at, let_go_by; /* gates, or -1 */
} entry_t;

typedef struct {
	queue_t queue;
	/* The partitions in which a job that is sent here waits, in order. */
	partition_list_t choices;
	/* Of the jobs that were sent here or name it; and of entries here that
	 * are at a limit. */
	size_t jobs;
	resources_t demand, parked;
	/* Of the second entries here */
	resources_t incoming;
	int incoming_count;
} line_t;

typedef struct {
	void (*added)(void *context, entry_t *entry);
	void (*removing)(void *context, entry_t *entry);
	void (*reordered)(void *context, int partition);
	void *context;
} waiting_listener_t;

/* Hears of each entry in a home once, as it is made. */
typedef struct {
	void (*hear)(void *context, entry_t *entry);
	void *context;
} newcomer_listener_t;

typedef struct {
	/* Set by the caller, before waiting_init() */
	const site_t *site;
	const trace_t *trace;
	asks_t *asks;
	const limits_t *limits;
	priorities_t *priorities; /* NULL if the oldest job goes first */
	waiting_listener_t listener;
	newcomer_listener_t newcomers; /* optional */
	double now;		       /* which the caller keeps up */

	line_t *lines;	    /* by partition; the caller adds their choices */
	size_t entry_count; /* in all queues */
	size_t job_count, second_count;
	homes_t homes;

	/* The module's own */
	entry_t **entries; /* by job: its latest */
	entry_t *spare;
	partition_list_t choices; /* scratch */
	GHashTable *arrays;
	VECTOR(struct gate) gates;
	VECTOR(int) first_gates; /* by counter, or -1 */
	VECTOR(int) to_review;
	double ranked_at, credit;
} waiting_t;

void waiting_init(waiting_t *waiting);
void waiting_destroy(waiting_t *waiting);

/* Where a job waits if it is sent there, in order. Valid until the next call.
 */
const partition_list_t *waiting_choices(waiting_t *waiting, uint32_t job,
					int partition);

/* Where a job stands among the others. */
typedef struct {
	double rank;  /* if not 0, in place of its priority; the lowest is first
		       */
	double since; /* from when its age counts */
} seniority_t;

void waiting_add(waiting_t *waiting, uint32_t job, int partition,
		 seniority_t seniority);

/* Has a job that is in a queue wait in one more, with the same age. */
void waiting_add_second(waiting_t *waiting, const ask_t *ask);

/* For a job that is in a queue, and that was sent to this partition. */
void waiting_remove(waiting_t *waiting, uint32_t job, int partition);

/* Takes it out of the queue, and returns true, if a limit holds it back. */
bool waiting_park(waiting_t *waiting, entry_t *entry, const ask_t *ask);

/* Call when a job of that member has ended. */
void waiting_limits_eased(waiting_t *waiting, const membership_t *member);

/* Updates priorities if that is due, and lets in jobs that limits now allow. */
void waiting_catch_up(waiting_t *waiting);

/* When priorities next change the queues as they are, or INFINITY. */
double waiting_next_ranking(const waiting_t *waiting);

/* Its priority without its age, as the rule means it. */
float waiting_standing(const waiting_t *waiting, const entry_t *entry);

/* NULL unless the job is in that queue, or at a limit there. */
static inline entry_t *waiting_entry(const waiting_t *waiting, uint32_t job,
				     int partition)
{
	entry_t *entry = waiting->entries[job];

	while (entry && entry->partition != partition)
		entry = entry->sibling;
	return entry;
}

static inline bool waiting_has_second(const waiting_t *waiting, uint32_t job)
{
	return waiting->entries[job] && waiting->entries[job]->is_second;
}

static inline bool waiting_is_parked(const entry_t *entry)
{
	return entry->parked_at >= 0;
}

static inline entry_t *entry_of(queued_t *queued)
{
	return (entry_t *) queued;
}

static inline resources_t entry_need(const entry_t *entry)
{
	return (resources_t){ entry->queued.width.cpus, entry->memory,
			      entry->queued.width.gpus };
}

/* What it adds to its line's demand. */
static inline resources_t entry_demand(const entry_t *entry)
{
	return resources_scale(entry_need(entry),
			       entry->homes ? 1.0 / entry->homes : 0);
}

/* Slurm's order over all partitions. */
static inline bool entry_before(const entry_t *a, const entry_t *b)
{
	if (a->tier != b->tier)
		return a->tier > b->tier;
	if (a->queued.rank != b->queued.rank || a->queued.job != b->queued.job)
		return queued_before(&a->queued, &b->queued);
	return a->place < b->place;
}

static inline entry_t *entry_earlier(entry_t *a, entry_t *b)
{
	return !a || (b && entry_before(b, a)) ? b : a;
}

#endif
