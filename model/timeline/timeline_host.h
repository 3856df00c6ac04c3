/*
 * What the timeline asks of its host about features, reservations and
 * topology. A host that has no such thing leaves the function NULL. All
 * questions are about the partition that was opened last.
 */
#ifndef SPILLWAY_TIMELINE_HOST_H
#define SPILLWAY_TIMELINE_HOST_H

#include "model/timeline/node_set.h"
#include "model/timeline/waiter.h"

typedef struct {
	/*
	 * Each adds to an empty set, or returns false if it has no answer: the
	 * nodes on which the job may run, large enough or not, and those that
	 * backfill has chosen for it.
	 */
	bool (*suited_nodes)(void *context, const waiter_t *waiter,
			     node_set_t *nodes);
	bool (*planned_nodes)(void *context, const waiter_t *waiter,
			      node_set_t *nodes);

	/* Equal for jobs of the same request and the same suited nodes. */
	uint64_t (*size_key)(void *context, const waiter_t *waiter);

	/* Takes out those that are reserved during the job's run from start. */
	void (*drop_reserved)(void *context, const waiter_t *waiter,
			      time_t start, node_set_t *nodes);

	/* Adds the rest of their switches, if the job takes whole ones. */
	void (*add_whole_switches)(void *context, const waiter_t *waiter,
				   node_set_t *nodes);

	/*
	 * The first time at which any of the nodes may come back from a reboot,
	 * or from a reservation that has begun by then. NEVER for none.
	 */
	time_t (*first_return)(void *context, const node_set_t *nodes,
			       time_t by);

	/* Whether a reservation has only some cores of any of them. */
	bool (*has_reserved_cores)(void *context, const node_set_t *nodes);

	void *context;
} timeline_host_t;

#endif
