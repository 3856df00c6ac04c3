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
#include "src/interfaces/accounting_storage.h"
#include "src/interfaces/gres.h"
#include "src/interfaces/preempt.h"
#define COMPAT_EXTRA(job) (job)->extra
#else
#include "src/common/gres.h"
#include "src/common/slurm_accounting_storage.h"
#include "src/slurmctld/preempt.h"
#include "src/slurmctld/srun_comm.h"
#define COMPAT_EXTRA(job) NULL
typedef struct job_details job_details_t;
typedef struct xlist list_t;
typedef struct listIterator list_itr_t;
#endif

#if SLURM_SINCE(24, 5)
#include "src/common/job_state_reason.h"
#define compat_reason_name job_state_reason_string
#else
#define compat_reason_name job_reason_string
#endif

#if SLURM_SINCE(25, 11)
#define CR_MEMORY SELECT_MEMORY
#define CR_SOCKET SELECT_SOCKET
#define CR_ONE_TASK_PER_CORE SELECT_ONE_TASK_PER_CORE
#else
#define EXPEDITED_REQUEUE 0
#endif

/* Scalars of a job that only some releases have, and that a try may change. */
#if SLURM_SINCE(24, 11)
#define COMPAT_JOB_FIELDS(X) X(resv_port_cnt)
#else
#define COMPAT_JOB_FIELDS(X) X(cr_enabled)
#endif

/* Returns SLURM_SUCCESS if the job now runs. */
int compat_select_nodes(job_record_t *job);

/* Adds the job to the submit counts of its association and QOS, or takes it
 * off. */
void compat_count_submit(job_record_t *job, bool add);

bool compat_wants_whole_nodes(const job_record_t *job);
void compat_want_whole_nodes(job_record_t *job);
bool compat_has_several_qos(const job_record_t *job);

/* By the lists of the job's partition, and without a line in the log. */
bool compat_admits_account(job_record_t *job);

/* Tells accounting of a change to a pending job, without waiting for it. */
void compat_report_job(job_record_t *job);

/* Returns NULL if names holds none that Slurm knows. */
bitstr_t *compat_nodes_named(char *names);

/* Takes out of nodes those that are reserved during a run from start. */
void compat_drop_reserved(job_record_t *job, time_t start, bitstr_t *nodes);

/* Call once, from init(). */
void compat_allow_heterogeneous_jobs(void);

#endif
