/* Who can preempt whom, by the site's preempt plugin. Needs the read locks. */
#ifndef SPILLWAY_PREEMPTION_ORDER_H
#define SPILLWAY_PREEMPTION_ORDER_H

#include "model/preemption.h"
#include "plugin/scan/layout.h"

/* All that decides it of a job in a partition; the rest is zero. */
typedef struct {
	uint16_t tier;
	const slurmdb_qos_rec_t *qos;
} rank_t;

static inline bool preemption_is_by_tier(void)
{
	return !xstrcmp(slurm_conf.preempt_type, "preempt/partition_prio");
}

rank_t rank_in(const job_record_t *job, const partition_t *partition);

/* Whether every job of the first rank may preempt any of the second. */
bool outranks(rank_t preemptor, rank_t victim);

/* What preemption would do to the job in that partition. */
fate_t fate_in(const job_record_t *job, const partition_t *partition);

/* Whether those who outrank the job there get all its room, and at once. */
bool yields_at_once(const job_record_t *job, const partition_t *partition);

/* Whether some job in one partition could preempt this job of another. */
bool could_be_preempted_from(const partition_t *from, const job_record_t *job,
			     const partition_t *partition);

/* Whether this job, in one partition, could preempt some job of the other. */
bool could_preempt_in(const job_record_t *job, const partition_t *from,
		      const partition_t *other);

/* Whether the owner's jobs could take nodes back from a guest partition. */
bool could_recall_from(const partition_t *owner, const partition_t *door);

#endif
