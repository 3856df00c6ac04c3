/* Slurm's headers, and every difference between the releases that we run on. */
#ifndef SPILLWAY_COMPAT_H
#define SPILLWAY_COMPAT_H

#include "config.h"

#include "slurm/slurm.h"

#define SLURM_SINCE(year, month)                                               \
	(SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(year, month, 0))

#include "src/common/assoc_mgr.h"
#include "src/common/job_resources.h"
#include "src/common/parse_time.h"
#include "src/common/plugin.h"
#include "src/common/uid.h"
#include "src/common/xhash.h"
#include "src/common/xmalloc.h"
#include "src/common/xstring.h"
#include "src/slurmctld/slurmctld.h"

#include "src/slurmctld/acct_policy.h"
#include "src/slurmctld/job_scheduler.h"
#include "src/slurmctld/licenses.h"
#include "src/slurmctld/locks.h"
#include "src/slurmctld/node_scheduler.h"
#include "src/slurmctld/proc_req.h"
#include "src/slurmctld/reservation.h"
#include "src/slurmctld/state_save.h"

#if SLURM_SINCE(23, 2)
#include "src/common/job_features.h"
#include "src/interfaces/accounting_storage.h"
#include "src/interfaces/gres.h"
#include "src/interfaces/mcs.h"
#include "src/interfaces/preempt.h"
#include "src/interfaces/priority.h"
#include "src/interfaces/select.h"
#include "src/interfaces/topology.h"
#define COMPAT_EXTRA(job) (job)->extra
#define COMPAT_PREEMPT_PARAMS slurm_conf.preempt_params
#else
#include "src/common/gres.h"
#include "src/common/select.h"
#include "src/common/slurm_accounting_storage.h"
#include "src/common/slurm_mcs.h"
#include "src/common/slurm_priority.h"
#include "src/slurmctld/preempt.h"
#define COMPAT_PREEMPT_PARAMS NULL
#define COMPAT_EXTRA(job) NULL
#define FEATURE_OP_MOR FEATURE_OP_XOR
typedef struct job_details job_details_t;
typedef struct xlist list_t;
typedef struct listIterator list_itr_t;
#endif

#if SLURM_SINCE(24, 5)
#include "src/common/job_state_reason.h"
#define compat_reason_name job_state_reason_string
/* Of a user or an account in a QOS */
#define COMPAT_RUN_SECONDS(used) (used)->tres_run_secs
#define COMPAT_MAX_RUN_MINUTES(qos, whose)                                     \
	(qos)->max_tres_run_mins_##whose##_ctld
#else
#include "src/slurmctld/srun_comm.h"
#define compat_reason_name job_reason_string
#define COMPAT_RUN_SECONDS(used) NULL
#define COMPAT_MAX_RUN_MINUTES(qos, whose) NULL
#define WHOLE_TOPO 0
#define PART_FLAG_EXCLUSIVE_TOPO 0
#endif

#if SLURM_SINCE(25, 11)
#define CR_MEMORY SELECT_MEMORY
#define CR_SOCKET SELECT_SOCKET
#define CR_CORE SELECT_CORE
#define CR_LLN SELECT_LLN
#define CR_ONE_TASK_PER_CORE SELECT_ONE_TASK_PER_CORE
#else
#define EXPEDITED_REQUEUE 0
#endif

/* A job's priority in each of the partitions that it names */
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(24, 11, 6)
#define COMPAT_PRIORITIES(job) (job)->prio_mult
#elif SLURM_SINCE(24, 5)
#define COMPAT_PRIORITIES(job) (job)->part_prio
#else
#define COMPAT_PRIORITIES(job) (job)->priority_array
#endif

#ifndef RESERVE_REOCCURRING
#define RESERVE_REOCCURRING RESERVE_REOCCURING
#endif

/* Whether backfill tells the select plugin from when it tries a job. */
#define COMPAT_TRIES_FROM_LATER SLURM_SINCE(24, 11)

/* Returns SLURM_SUCCESS if the job now runs. */
int compat_select_nodes(job_record_t *job);

/*
 * Asks the select plugin, and leaves in nodes those that it picks. Cores in
 * reservations are out of reach only in SELECT_MODE_RUN_NOW. It may count on
 * preempting victims, which may be NULL, but preempts nothing.
 */
int compat_select_test(job_record_t *job, bitstr_t *nodes, uint32_t least,
		       uint32_t most, uint32_t wanted, uint16_t mode,
		       list_t *victims);

void compat_free_priorities(job_record_t *job);

/* Makes the record of an array's waiting tasks that of the first of them. */
void compat_split_task(job_record_t *job);

/* Adds the job to its association's and QOS's submit counts, or removes it. */
void compat_count_submit(job_record_t *job, bool add);

bool compat_wants_whole_nodes(const job_record_t *job);

/*
 * A job's whole_node as it would be with --exclusive, and with
 * --exclusive=user. The second is 0 if the job's own flags leave no way.
 */
uint8_t compat_with_whole_nodes(uint8_t whole_node);
uint8_t compat_with_other_users_off(uint8_t whole_node);

/* Whether the select plugin weighs where the partition's nodes are wired. */
bool compat_has_topology(const part_record_t *partition);

/* Adds the other nodes of their switches. */
void compat_add_whole_switches(const part_record_t *partition, bitstr_t *nodes);

/* Whether a job on a whole node gets this GRES of the node without asking. */
bool compat_comes_with_the_node(const gres_state_t *gres);

bool compat_limits_cpus_per_node(const part_record_t *partition);
bool compat_meets_extra(const job_record_t *job, node_record_t *node);
bool compat_has_several_qos(const job_record_t *job);

/* By the lists of the job's partition, and without a line in the log. */
bool compat_admits_account(job_record_t *job);

/* Whether accounting has heard enough of the start of the job's last run. */
static inline bool compat_is_recorded(const job_record_t *job)
{
	return !slurm_with_slurmdbd() ||
	       (accounting_enforce & ACCOUNTING_ENFORCE_NO_JOBS) ||
	       (job->db_index && job->db_index != NO_VAL64);
}

/* Tells accounting of a change to a pending job, without waiting for it. */
void compat_report_job(job_record_t *job);

/* Returns NULL if names holds none that Slurm knows. */
bitstr_t *compat_nodes_named(char *names);

static inline bool has_reservations(void)
{
	return resv_list && list_count(resv_list);
}

/* Takes out of nodes those that are reserved during such a run. */
void compat_drop_reserved(const job_record_t *job, time_t start,
			  uint32_t minutes, bitstr_t *nodes);

/*
 * Has a slurmctld that reconfigures in place call notify once, just before it
 * reads slurm.conf again. It then holds the write locks, but has neither its
 * list of partitions nor its options. Call this with those locks, and with NULL
 * before the plugin is unloaded.
 */
void compat_before_reconfigure(void (*notify)(void));

/* Call once, from init(). */
void compat_allow_heterogeneous_jobs(void);

#endif
