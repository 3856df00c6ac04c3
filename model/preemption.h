/* Whether a job would be in more danger of preemption than at home. */
#ifndef SPILLWAY_PREEMPTION_H
#define SPILLWAY_PREEMPTION_H

#include <stddef.h>
#include <stdint.h>

#include "model/access_lists.h"

/* What becomes of a job that is preempted. */
typedef enum {
	FATE_SPARED,
	FATE_SUSPENDED,
	FATE_REQUEUED,
	FATE_KILLED
} fate_t;

/* A suspended job and a requeued one lose different things. */
static inline bool fate_is_no_worse(fate_t there, fate_t at_home)
{
	return there == FATE_SPARED || there == at_home ||
	       at_home == FATE_KILLED;
}

/* The jobs of one partition, or with preempt/qos, those of one QOS in it. */
typedef struct {
	access_t access;
	uint32_t qos; /* its id, or 0 */
	int partition;
} preemptor_t;

/* What could happen to a job in one partition. */
typedef struct {
	struct {
		preemptor_t *items;
		size_t count, room;
	} preemptors;
	fate_t fate; /* FATE_SPARED if there are none */
	bool forces_sharing;
} danger_t;

typedef enum {
	RISK_NONE,    /* none that it does not run at home */
	RISK_ALLOWED, /* by spillway_allow=preemptible */
	RISK_TIME_SLICED,
	RISK_PREEMPTED,
	RISK_KILLED /* which no option allows */
} risk_t;

/* mode is a PreemptMode, as in model/partition_rules.h. */
fate_t fate_of_mode(uint16_t mode, bool can_requeue);

/* What only root can do is the admin's own doing, and counts nowhere. */
static inline bool tier_preempts(uint16_t tier, bool is_root_only,
				 uint16_t tier_of_victim)
{
	return !is_root_only && tier > tier_of_victim;
}

risk_t risk_of_move(const danger_t *at_home, const danger_t *there,
		    bool is_allowed);

#endif
