/*
 * What we remember of each job from one scan to the next. Slurm only appends to
 * its job list and deletes from it, so the entries follow that list's order and
 * a scan meets them again without a lookup.
 */
#ifndef SPILLWAY_JOB_CACHE_H
#define SPILLWAY_JOB_CACHE_H

#include "plugin/util.h"

/* A runnable job's request, in brief. */
typedef struct {
	float cpus, memory, gpus;
	float limit, predicted, standing;
	uint32_t eligible;
	uint16_t node_cpus;	   /* the least on each node */
	bool ignores_max_time : 1; /* by its QOS */
	bool informed : 1;
	uint8_t recalls;
} brief_t;

/*
 * Each struct in it belongs to the module of that name, and scan/ writes the
 * rest. job_cache_start_over() clears what is about one spell of waiting.
 */
typedef struct {
	const job_record_t *record; /* its identity; never followed */
	uint64_t shape;
	uint32_t job_id;
	uint32_t user;
	uint32_t priority;
	uint32_t started; /* as a guest, or 0 */
	brief_t demand;
	int first_node;
	int16_t partition;
	uint16_t restarts;
	uint16_t state_reason;
	uint8_t stay;		/* a reason_t that holds for every receiver */
	bool queued : 1;	/* as demand */
	bool settled : 1;	/* a scan need not read all of it */
	bool on_nodes : 1;	/* booked in the layout */
	bool planned : 1;	/* by backfill */
	bool was_guest : 1;	/* in partition, when last seen */
	bool moved_by_hand : 1; /* since it was requeued as a guest */
	bool preempted : 1;	/* as a guest */
	bool wants_care : 1;	/* in one of the cluster's lists for that */

	struct {
		uint64_t told; /* a bit for each reason */
	} log;
	struct {
		uint32_t peers;
		bool counted; /* as a submission */
		bool learned; /* from its run time */
	} job_events;
	struct {
		uint32_t fits_since;
		uint32_t fitting_tasks; /* lasts until the next scan */
	} plan;
	struct {
		uint32_t key; /* of the note that it was last given, or 0 */
		bool is_in_front;
	} job_notes;
	struct {
		uint32_t would_move_at;
	} observe_mode;
	struct {
		uint32_t paused_until; /* the begin time that we gave it */
		bool was_completing;
	} return_home;
	struct {
		uint16_t sweep; /* the last in which it had its turn */
		bool offered;	/* a whole sweep has seen it */
	} prefilter;
} cached_job_t;

/* The rest of an array gets a new record at each split, so this is apart. */
typedef struct {
	uint32_t array_job_id;
	uint32_t scan;
	bool throttled;
	uint32_t allowance; /* tasks that the throttle admits in this scan */

	/* These count tasks that have no record yet. */
	struct {
		uint32_t counted; /* as submitted */
	} job_events;
	struct {
		uint32_t would_move;
		double would_move_at; /* their mean */
	} observe_mode;

	struct {
		uint64_t told;
	} log;
} cached_array_t;

typedef struct {
	ARRAY(cached_job_t) entries;
	size_t read, old_count;
	xhash_t *arrays;
	uint32_t scan;
} job_cache_t;

void job_cache_free(job_cache_t *cache);

/* A scan: begin, meet each job in Slurm's order, end. */
void job_cache_begin(job_cache_t *cache);
cached_job_t *job_cache_meet(job_cache_t *cache, const job_record_t *job);
void job_cache_end(job_cache_t *cache);

/* For a job of an array, during a scan. Returns NULL for other jobs. */
cached_array_t *job_cache_meet_array(job_cache_t *cache,
				     const job_record_t *job);

cached_array_t *job_cache_find_array(const job_cache_t *cache, uint32_t job_id);

/* For a job that has been requeued, or given another partition. */
void job_cache_start_over(cached_job_t *entry);

/* Has the next scan read all of the job's record. */
static inline void job_cache_doubt(cached_job_t *entry)
{
	entry->settled = false;
}

/* For a requeued job that is a guest no more. */
static inline void job_cache_forget_move(cached_job_t *entry)
{
	entry->was_guest = entry->moved_by_hand = entry->preempted = false;
	entry->return_home.was_completing = false;
	entry->started = 0;
}

#endif
