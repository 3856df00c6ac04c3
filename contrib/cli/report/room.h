/* What is free on each node, with the guests and without them. */
#ifndef SPILLWAY_REPORT_ROOM_H
#define SPILLWAY_REPORT_ROOM_H

#include "contrib/cli/report/runs.h"

/* Shares of a job are added and taken away again, which is not exact. */
#define ROOM_ROUNDING 1e-3

static inline bool room_fits(resources_t need, resources_t free)
{
	resources_t rounding = { ROOM_ROUNDING, ROOM_ROUNDING, ROOM_ROUNDING };

	return resources_fit(need, resources_add(free, rounding));
}

typedef struct room room_t;

/* It follows the nodes of the partitions that are flagged in owners. */
room_t *room_new(const runs_t *runs, const bool *owners);
void room_free(room_t *room);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(room_t, room_free)

/* A run starts with sign 1, and ends with -1. */
void room_change(room_t *room, const run_t *run, int sign);

/* What is free, with the guests there. */
resources_t room_on_node(const room_t *room, int node);
resources_t room_in_all(const room_t *room, int owner);

/* int: those that have the node. NULL if none does. */
const GArray *room_owners(const room_t *room, int node);

/* What the job would need of each node of this owner. */
resources_t room_share(const room_t *room, const run_t *run, int owner);

/* Whether anything changed on the owner's nodes since room_survey(). */
bool room_has_changed(const room_t *room, int owner);

bool room_has_guests(const room_t *room, int owner);

/* Begins a round of room_claim() for this owner's waiting jobs. */
void room_survey(room_t *room, int owner);

/*
 * Whether the job fits only without the guests, in what the round's earlier
 * claims have left. If so, it takes that room for the rest of the round.
 */
bool room_claim(room_t *room, const run_t *run);

/* Whether the round has left nothing for another claim. */
bool room_is_spent(const room_t *room);

/* How many nodes and jobs all rounds have looked at. */
uint64_t room_steps(const room_t *room);

#endif
