/* Runs the rule over the last scan, as its host. */
#ifndef SPILLWAY_PASS_H
#define SPILLWAY_PASS_H

#include "plugin/balancer.h"

/* What one pass leaves for the next: refusals, and how far it got. */
typedef struct passes passes_t;

passes_t *passes_create(void);
void passes_free(passes_t *passes);

/* Takes the locks itself. Returns false if it was cut short. */
bool pass_run(passes_t *passes, balancer_t *balancer,
	      const _Atomic unsigned *configuration);

/* Whether slurmctld has so many requests to serve that we should stand back. */
bool pass_is_crowded(const balancer_t *balancer);

#endif
