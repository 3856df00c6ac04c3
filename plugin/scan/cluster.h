/*
 * Our copy of the cluster, as the last scan found it. The other steps read it,
 * and call the functions below to add to it. Arrays by partition share the
 * layout's indexes.
 */
#ifndef SPILLWAY_CLUSTER_H
#define SPILLWAY_CLUSTER_H

#include "model/rule.h"
#include "plugin/scan/config.h"
#include "plugin/scan/job_cache.h"

/* How far down a queue we work out where its jobs will start. */
enum {
	PLAN_DEPTH = 512
};

/* What the scan found in a partition, beyond the rule's view of it. */
typedef struct {
	ARRAY(waiting_job_t) queue; /* ids are indexes in the job cache */
	ARRAY(uint32_t) others;	    /* pending, but no demand */
	uint32_t shared_count; /* queued jobs that name several partitions */
	uint32_t waiting, guests_in, guests_out;
	time_t last_submitted, last_ended;

	/* Its supply is its nodes and the jobs on them. */
	uint64_t supply_fingerprint, demand_fingerprint;
	uint64_t supply_changes;
	time_t supply_changed;

	/* The most that it has to offer a guest */
	double max_time;
	double node_cpus; /* free on one node */
} census_t;

/* A guest that runs, or a job that queues twice and may become one. */
typedef struct {
	uint32_t job_id;
	int home;
} guest_t;

typedef struct {
	config_t config;
	layout_t layout;
	job_cache_t jobs;
	census_t *census;
	ARRAY(guest_t) guests;
	/* Indexes of jobs whose records want our care */
	ARRAY(uint32_t)
	requeued; /* guests that are pending, and recalled jobs */
	ARRAY(uint32_t) queued_twice;
	ARRAY(uint32_t) noted; /* in their SystemComment */

	/*
	 * The rule's input, which each scan makes afresh. Tuning sets the
	 * knobs, the prefilter marks jobs as skipped, and moves, whether real
	 * or observed, add to the allocation.
	 */
	partition_view_t *views;

	int nodes_up;
	time_t now, scanned_before;
	time_t backfill_begun; /* when the last cycle began */
	time_t backfill_done;  /* when the last finished one did */
	uint32_t next_job_id;  /* the scan saw every job before it */
	size_t next_to_read;   /* the index from which jobs are read in full */

	/* The partitions' indexes before the last rebuild, or -1 */
	int *former_indexes;
	unsigned rebuilds;
} cluster_t;

void cluster_free(cluster_t *cluster);

/*
 * Reads the partitions and the options afresh. Needs the read locks. Returns
 * false when out of memory.
 */
bool cluster_rebuild(cluster_t *cluster);

/*
 * For a module that keeps an array by partition, after each rebuild: frees old,
 * and returns an array in which each name has the item that it had, or zeros.
 */
void *cluster_carry_over(const cluster_t *cluster, void *old, size_t item_size);

/*
 * Finds the partitions' records again once the locks have been taken. Returns
 * false if the copy no longer describes the cluster.
 */
bool cluster_attach(cluster_t *cluster);

/*
 * Whether a node has gone down since the scan, while guests ran. One that was
 * being requeued there may start again at once, so it must go home before all
 * else. Needs the node lock.
 */
static inline bool cluster_has_lost_nodes(const cluster_t *cluster)
{
	return cluster->guests.count &&
	       bit_set_count(up_node_bitmap) < cluster->nodes_up;
}

/*
 * Books a job that Slurm has started since the scan, and returns whether it
 * runs. entry is NULL if the scan did not see it. Needs the locks.
 */
bool cluster_book_if_started(cluster_t *cluster, const job_record_t *job,
			     cached_job_t *entry);

/* Books the guest that a move has just started. Needs the locks. */
void cluster_book_guest(cluster_t *cluster, const move_t *move,
			const job_record_t *guest);

/* The same for a job that now queues twice. The rule books its need. */
void cluster_book_second_queue(cluster_t *cluster, const move_t *move,
			       const job_record_t *job);

/* Has the next scan look afresh at which job ids are in use. */
static inline void cluster_forget_job_ids(cluster_t *cluster)
{
	cluster->next_job_id = 0;
}

static inline cached_job_t *cluster_job(const cluster_t *cluster,
					uint32_t index)
{
	return &cluster->jobs.entries.items[index];
}

static inline const partition_settings_t *
cluster_settings(const cluster_t *cluster, int partition)
{
	return &cluster->config.settings->partitions[partition];
}

#endif
