/* The nodes of the receiver among which the select plugin may place a guest. */
#ifndef SPILLWAY_PLACEMENT_H
#define SPILLWAY_PLACEMENT_H

#include "plugin/attempt.h"

typedef struct {
	bitstr_t *all;
	bitstr_t
		*best; /* a few that will probably do, or NULL if all are few */
} placement_t;

/* Returns false, with the verdict set, if the job cannot fit on them. */
bool placement_find(attempt_t *attempt, placement_t *placement);
void placement_free(placement_t *placement);

#endif
