/* Remembers refusals for some seconds, by the job's shape and the route. */
#ifndef SPILLWAY_REFUSAL_CACHE_H
#define SPILLWAY_REFUSAL_CACHE_H

#include "plugin/move/verdict.h"
#include "plugin/scan/cluster.h"

typedef struct refusals refusals_t;

refusals_t *refusals_create(void);
void refusals_free(refusals_t *refusals);

/* Take it before the try, which may change the job's entry. */
uint64_t refusals_key(const cluster_t *cluster, const move_t *move);

/* Returns the verdict on a like move if that still stands, or NULL. */
const verdict_t *refusals_find(const refusals_t *refusals,
			       const cluster_t *cluster, uint64_t key,
			       int receiver);

void refusals_add(refusals_t *refusals, const cluster_t *cluster, uint64_t key,
		  int receiver, const verdict_t *verdict);

#endif
