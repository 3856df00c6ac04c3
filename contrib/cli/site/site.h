/*
 * A cluster as a replay sees it: its nodes, its partitions and how Slurm
 * schedules them. Times are in seconds, memory is in MB, and names are from
 * g_intern_string(), so equal names are equal pointers.
 */
#ifndef SPILLWAY_SITE_H
#define SPILLWAY_SITE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "contrib/cli/site/accounts.h"
#include "contrib/cli/site/billing.h"
#include "model/access_lists.h"
#include "model/resources.h"

enum {
	SITE_MAX_NODES = 200 * 1000
};

/* What nodes that are alike have in common. */
typedef struct {
	resources_t size;      /* memory 0 is unknown, and fits any job */
	uint16_t threads;      /* of a core that is handed out whole, or 1 */
	uint32_t weight;       /* lighter nodes are used first */
	const char *features;  /* "a,b", or NULL */
	const char *gpu_types; /* likewise */
	bool has_unknown_features; /* so constraints rule out none of them */
} node_kind_t;

typedef struct {
	const char *name;
	const char *source; /* of its size, such as "peak use" */
	GArray *nodes;	    /* int, ascending; empty if the site lacks it */
	resources_t size;   /* of those together */

	/* Who may enter */
	access_t access;
	bool is_closed; /* not up, RootOnly or ReqResv: only its own jobs run */
	bool is_down;	/* its state is not UP */
	bool is_drained; /* closed, but jobs that are put there run */
	bool is_hidden;
	const char *qos; /* its partition QOS, or NULL */

	/* What a job may ask for. INFINITY is no limit. */
	double max_time;
	double min_nodes, max_nodes;
	double max_memory_per_cpu, max_memory_per_node;
	/* If not NULL, jobs with any other constraint are refused. */
	GHashTable *known_constraints;

	/* What a job gets if it does not ask, or 0 */
	double default_time;
	double memory_per_cpu, memory_per_node, memory_per_gpu, cpus_per_gpu;

	bool whole_nodes;
	bool is_least_loaded_first; /* LLN */
	bool forces_sharing;	    /* OverSubscribe=FORCE above 1 */
	double overtime;	    /* OverTimeLimit */
	uint16_t tier, job_factor;
	uint16_t preempt_mode; /* as in model/partition_rules.h */
	billing_t billing;

	/* Of one that an overlay adds */
	GArray *lenders;    /* int: whose nodes it has; otherwise NULL */
	bool yields_to_all; /* any other job requeues its jobs, whatever the QOS
			     */
} site_partition_t;

/* SchedulerParameters. A count of 0 is no limit. */
typedef struct {
	double interval; /* of cycles; 0 for after each event, INFINITY for off
			  */
	double window;	 /* it plans no start further ahead */
	double resolution;
	bool merges_ends;   /* in windows, as model/end_windows.h describes */
	double window_step; /* bf_window_linear, or 0 */
	unsigned depth;	    /* bf_max_job_test */
	unsigned depth_per_user, depth_per_partition, depth_per_user_partition;
	unsigned array_tasks;  /* bf_max_job_array_resv */
	unsigned reservations; /* per partition */
} backfill_options_t;

/* Those of priority/multifactor. With all weights 0, the oldest job is first.
 */
typedef struct {
	bool is_multifactor;
	double age, association, fair_share, size, partition, qos;
	resources_t tres;		   /* PriorityWeightTRES */
	double max_age, half_life, period; /* a half-life of 0 is no decay */
	double reset_period;		   /* of usage, or 0 */
	bool favours_small;
	bool is_fair_tree;
	double dampening;
	uint32_t flags; /* other PriorityFlags; see priority.h */
} priority_options_t;

typedef struct {
	GArray *kinds;	    /* node_kind_t */
	GArray *nodes;	    /* int: each one's kind, in Slurm's order */
	GArray *partitions; /* site_partition_t: the history's, then others */

	/* From a slurm.conf. Otherwise nodes only stand for pools of CPUs. */
	bool has_real_nodes;
	bool schedules_memory;
	enum {
		PREEMPT_NEVER,
		PREEMPT_BY_TIER,
		PREEMPT_BY_QOS
	} preemption;
	bool can_requeue;	 /* JobRequeue */
	bool exempts_for_a_time; /* PreemptExemptTime */
	double requeue_pause;	 /* before a requeued job may start again */
	double ending_margin;	 /* KillWait, and the time for an Epilog */
	backfill_options_t backfill;
	priority_options_t priority;

	const char *cluster_name; /* or NULL */
	bool has_database;	  /* slurm.conf names slurmdbd */
	bool enforces_associations, enforces_qos, enforces_limits;
	accounts_t *accounts; /* NULL if none are known */

	char *file;	  /* the slurm.conf, or NULL */
	char *params;	  /* its whole SchedulerParameters, or NULL */
	GPtrArray *notes; /* sentences on what was inferred or assumed */
} site_t;

/* Has no nodes, and backfills after each event for the first waiting job. */
site_t *site_new(void);
void site_free(site_t *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(site_t, site_free)

/* One that admits every job. It has no list of nodes yet. */
site_partition_t site_open_partition(const char *name);

/* Returns the index of a new such partition. */
int site_add_partition(site_t *site, const char *name);

/* Returns the index of the partition, or -1. */
int site_find_partition(const site_t *site, const char *name);

/* Returns the index of the first of the new nodes. */
int site_add_nodes(site_t *site, node_kind_t kind, int count);

/* Puts a node into a partition, after those that it has. */
void site_join(site_t *site, int partition, int node);

/*
 * Adds nodes that stand for a pool whose real nodes are unknown, and returns
 * the first. A node has grain CPUs, or a multiple if they would be too many for
 * one of so many pools.
 */
int site_add_pool(site_t *site, node_kind_t pool, uint32_t grain,
		  int pool_count);

/* A site of separate pools of one-CPU nodes. names may be NULL. */
site_t *site_of_pools(const char *const *names, const uint32_t *cpus,
		      int count);

/* Of the nodes that are in any partition, each once. count may be NULL. */
resources_t site_size(const site_t *site, int *count);

void site_note(site_t *site, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline site_partition_t *site_partition(const site_t *site, int index)
{
	return &g_array_index(site->partitions, site_partition_t, index);
}

static inline int site_kind_index(const site_t *site, int node)
{
	return g_array_index(site->nodes, int, node);
}

static inline const node_kind_t *site_kind(const site_t *site, int index)
{
	return &g_array_index(site->kinds, node_kind_t, index);
}

#endif
