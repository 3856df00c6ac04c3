/* Whether a waiting job would fit on its nodes now, but for their guests. */
#ifndef SPILLWAY_BEHIND_GUESTS_H
#define SPILLWAY_BEHIND_GUESTS_H

#include "model/timeline/node_set.h"
#include "model/timeline/request.h"

/*
 * Returns when enough guests will have ended by their limits, which may be
 * NEVER. Returns 0 if the job fits now, or would not fit without them either.
 */
time_t behind_guests_until(const node_table_t *table, const request_t *request,
			   const node_set_t *nodes);

#endif
