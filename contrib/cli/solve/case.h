/* One combination of parameters: its defaults, its checks and its model. */
#ifndef SPILLWAY_SOLVE_CASE_H
#define SPILLWAY_SOLVE_CASE_H

#include "contrib/cli/solve/partitions.h"
#include "model/markov/network.h"

typedef struct {
	record_t whole;
	const GArray *partitions; /* given_partition_t; NULL if identical */
	record_t *parts;	  /* one for each of those */
	double *states;		  /* those asked for, station by station */
} case_t;

/*
 * Fills in what the parameters in whole leave open. Fails if they contradict
 * each other. Among several schemes, each takes only what applies to it.
 */
bool case_resolve(case_t *c, bool one_scheme, GError **error);
void case_clear(case_t *c);

/* Not yet solved. For identical partitions it has one station. */
network_t *case_network(const case_t *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(network_t, network_free)

static inline int case_stations(const case_t *c)
{
	return c->partitions ? (int) c->partitions->len : 1;
}

static inline const given_partition_t *case_partition(const case_t *c, int i)
{
	return &g_array_index(c->partitions, given_partition_t, i);
}

#endif
