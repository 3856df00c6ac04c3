/* The nodes of the receiver among which the select plugin may place a guest. */
#ifndef SPILLWAY_PLACEMENT_H
#define SPILLWAY_PLACEMENT_H

#include "plugin/attempt.h"

typedef struct {
	int node;
	bool asleep;
	uint32_t weight;
	time_t needed;
	resources_t share;
} candidate_t;

typedef struct {
	const request_t *request;
	ARRAY(candidate_t) candidates; /* the most fitting first */
	bitstr_t *all;
	bool is_mixed;	       /* the receiver has several kinds that suit */
	bool has_alternatives; /* see request_alternatives() */
	bool is_left_to_slurm; /* which cares where the nodes are, or how busy
				*/
} placement_t;

/* Returns false, with the verdict set, if the job cannot fit on them. */
bool placement_find(attempt_t *attempt, placement_t *placement);

/* A few of the given nodes that will probably do, or NULL if all will not. */
bitstr_t *placement_best(const placement_t *placement, bitstr_t *among);

void placement_free(placement_t *placement);

#endif
