/* One move, with the plugin's checks in the plugin's order. */
#ifndef SPILLWAY_REPLAY_GUEST_START_H
#define SPILLWAY_REPLAY_GUEST_START_H

#include "contrib/cli/replay/guest_terms.h"
#include "model/rule.h"

typedef struct mover mover_t;

mover_t *mover_new(sim_t *sim, guest_terms_t *terms);
void mover_free(mover_t *mover);

/* The checks that need no nodes. Fills in the entry and the ask of start. */
reason_t mover_check(mover_t *mover, const move_t *move, start_t *start);

/*
 * Returns REASON_NONE if the job now runs. view is the receiver's. One that is
 * to preempt does so at once, without a turn in the receiver's queue.
 */
reason_t mover_try(mover_t *mover, const move_t *move,
		   const partition_view_t *view);

/* Whether a job like this has been refused there, and nothing has changed. */
bool mover_has_refused(const mover_t *mover, const entry_t *entry, int to);

/* What of the receiver's spillway_allow holds for this try. */
static inline int move_allowance(const sim_t *sim, const move_t *move)
{
	return sim->partitions[move->to].settings->allow & ~move->withheld;
}

/* What a guest must leave between its limit and a planned start. */
static inline double guest_margin(const site_t *site, int receiver)
{
	return site->ending_margin + site_partition(site, receiver)->overtime;
}

#endif
