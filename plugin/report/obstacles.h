/* What keeps one waiting job from each of its routes, and from its own nodes.
 */
#ifndef SPILLWAY_OBSTACLES_H
#define SPILLWAY_OBSTACLES_H

#include "plugin/modules.h"
#include "plugin/move/lock_slice.h"
#include "plugin/move/refusal_cache.h"

typedef struct {
	move_t move;
	verdict_t verdict;
} route_verdict_t;

typedef struct {
	int home;
	const waiting_job_t *waiting; /* in home's queue, if it may move */
	verdict_t stay;		      /* against every route */
	ARRAY(route_verdict_t) routes;
	time_t guests_end; /* of those that it waits behind, or 0 */
} obstacles_t;

typedef struct {
	size_t depth;	      /* of each queue in which to look for the job */
	refusals_t *refusals; /* to go by, or NULL to ask afresh */
} obstacle_search_t;

/* May take the write locks, but changes no job. xfree() the routes' items. */
void obstacles_find(obstacles_t *found, modules_t *modules, lock_slice_t *slice,
		    const cached_job_t *entry, obstacle_search_t search);

#endif
