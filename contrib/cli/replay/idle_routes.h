/* The routes that carried no job under Spillway, and why. */
#ifndef SPILLWAY_REPLAY_IDLE_ROUTES_H
#define SPILLWAY_REPLAY_IDLE_ROUTES_H

#include "contrib/cli/replay/comparison.h"

/* Those of one donor that have one reason. */
typedef struct {
	int from;
	GPtrArray *to;	 /* names */
	reason_t reason; /* REASON_NONE if no job waited there */
} idle_routes_t;

/* Returns idle_routes_t, in the order of the donors. */
GArray *idle_routes_find(const comparison_t *comparison);

const char *idle_routes_code(const idle_routes_t *routes);

/* A line such as "a>b+c: no job waited in a", which may leave out some names.
 */
char *idle_routes_describe(const comparison_t *comparison,
			   const idle_routes_t *routes);

#endif
