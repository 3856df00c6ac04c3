/* What each route carried under Spillway, and what stood in its way. */
#ifndef SPILLWAY_REPLAY_ROUTE_TALLY_H
#define SPILLWAY_REPLAY_ROUTE_TALLY_H

#include "contrib/cli/engine/result.h"
#include "model/settings.h"

typedef struct {
	GArray *routes;	 /* route_result_t, by donor and in its order */
	int *firsts;	 /* by donor: its first in routes */
	int16_t *places; /* by donor and receiver: in the donor's list, or -1 */
	uint32_t *leads; /* by route: of its lasting obstacle over the others */
	int partition_count;
} route_tally_t;

void route_tally_init(route_tally_t *tally, const settings_t *settings);
void route_tally_destroy(route_tally_t *tally);

static inline int route_place(const route_tally_t *tally, int from, int to)
{
	return tally->places[from * tally->partition_count + to];
}

/* There must be such a route. */
static inline route_result_t *route_of(const route_tally_t *tally, int from,
				       int to)
{
	return &g_array_index(tally->routes, route_result_t,
			      tally->firsts[from] +
				      route_place(tally, from, to));
}

/* A job has begun to wait, with this lasting obstacle or with REASON_NONE. */
void route_note_job(route_tally_t *tally, int from, int to, reason_t lasting);

#endif
