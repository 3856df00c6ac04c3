/* The nodes of the receiver among which the select plugin may place a guest. */
#ifndef SPILLWAY_CANDIDATE_NODES_H
#define SPILLWAY_CANDIDATE_NODES_H

#include "plugin/move/attempt.h"

typedef struct {
	int node;
	bool asleep, is_wanted_back;
	uint32_t weight;
	time_t needed;
	resources_t share;
} candidate_t;

typedef struct {
	const request_t *request;
	ARRAY(candidate_t) list; /* the most fitting first */
	bitstr_t *all;
	bool is_mixed;	       /* the receiver has several kinds that suit */
	bool has_alternatives; /* see nodes_of_alternatives() */
	bool is_left_to_slurm; /* it cares where they are, or how busy */
} candidates_t;

/* Returns false, with the verdict set, if the job cannot fit on them. */
bool candidates_find(attempt_t *attempt, candidates_t *candidates);

/* A few of the given nodes that will probably do, or NULL if all will not. */
bitstr_t *candidates_best(const candidates_t *candidates, bitstr_t *among);

void candidates_free(candidates_t *candidates);

#endif
