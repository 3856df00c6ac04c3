/*
 * Looks after the jobs that we have queue twice. One that has started becomes a
 * guest or is at home, and one whose reason has gone waits only at home again.
 * So does any that this run of the plugin did not queue itself.
 */
#ifndef SPILLWAY_SECOND_QUEUES_H
#define SPILLWAY_SECOND_QUEUES_H

#include "plugin/locks.h"
#include "plugin/move/attempt.h"
#include "plugin/route_stats.h"

typedef struct {
	move_record_t move; /* as things stood when it joined the queue */
	time_t waiting_since;
	uint64_t request;  /* a key of what was checked */
	unsigned rebuilds; /* of the partitions and options that allowed it */
	uint64_t supply_changes; /* of the receiver, when we last had it preempt
				  */
	time_t tried_at;
	bool is_recallable;
	bool is_seen; /* in this round */
	bool has_had_news;
} ticket_t;

typedef struct {
	ARRAY(ticket_t) tickets;
	bool is_used, has_news;
} second_queues_t;

/* Right after the attempt, under the same locks. */
void second_queues_add(second_queues_t *queues, const attempt_t *attempt,
		       const move_record_t *move);

/*
 * After each scan. Takes the write locks if there is work to do. Returns
 * whether it has started a job, so that the scan is out of date.
 */
bool second_queues_tend(second_queues_t *queues, cluster_t *cluster,
			locks_t *locks, route_stats_t *routes);

/*
 * Whether any such job has started or been updated since the last round, which
 * should then not wait. May take the read locks for a moment.
 */
bool second_queues_have_news(second_queues_t *queues, const cluster_t *cluster,
			     const locks_t *locks);

/* Takes every job out of its second queue, for good. Takes the write locks. */
void second_queues_close(second_queues_t *queues, locks_t *locks);

#endif
