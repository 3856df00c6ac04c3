/* What running jobs hold of the limits of their QOSs and associations. */
#ifndef SPILLWAY_ENGINE_LIMITS_H
#define SPILLWAY_ENGINE_LIMITS_H

#include "contrib/cli/engine/ask.h"

typedef struct {
	tres_t used;
	tres_t away; /* by jobs that have left the partition whose limit it is
		      */
} counter_t;

/* Begins as all zeros. Free the items. */
typedef struct {
	counter_t *items;
	size_t count, room;
} limits_t;

static inline tres_t tres_add(tres_t a, tres_t b)
{
	return (tres_t){ resources_add(a.amount, b.amount), a.nodes + b.nodes,
			 a.jobs + b.jobs };
}

/* tres is negative for a job that ends. home is NULL unless it is a guest. */
void limits_charge(limits_t *limits, const membership_t *member,
		   const membership_t *home, tres_t tres);

bool limit_allows(const limits_t *limits, const shared_limit_t *limit,
		  tres_t more);

/* Whether second could start once first has. */
bool limit_allows_both(const limits_t *limits, const shared_limit_t *limit,
		       tres_t first, tres_t second);

/* The first limit that keeps the job from starting, or NULL. */
const shared_limit_t *limits_obstacle(const limits_t *limits, const ask_t *ask);

/* Whether its home's limits hold with the jobs that have left counted too. */
bool limits_let_leave(const limits_t *limits, const ask_t *at_home);

/* The member's limit with that counter, or NULL. */
const shared_limit_t *limit_of(const membership_t *member, uint32_t counter);

#endif
