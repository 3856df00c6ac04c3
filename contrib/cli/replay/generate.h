/* Workloads that are made instead of read. One seed gives one workload. */
#ifndef SPILLWAY_REPLAY_GENERATE_H
#define SPILLWAY_REPLAY_GENERATE_H

#include "contrib/cli/replay/sizes.h"
#include "contrib/cli/table.h"

#define GENERATE_PARTITIONS "p1=32,p2=32,p3=32,p4=32"

typedef struct {
	enum {
		WORKLOAD_POISSON,
		WORKLOAD_FORK_JOIN
	} kind;
	unsigned long seed;

	/* Poisson arrivals of one-CPU jobs with exponential run times */
	double jobs, run;
	double load; /* of the whole cluster */
	double skew; /* the first partition's load over the last one's */

	/* Fork-join */
	double tasks, batches;
} workload_t;

/* Takes the value of --generate, as in "poisson:load=0.9,skew=3". */
bool workload_parse(const char *text, workload_t *workload, GError **error);

trace_t *generate_poisson(const workload_t *workload, const sizes_t *sizes);

/* Simulates the batches in each way of running them, with a row for each. */
table_t *generate_fork_join(const workload_t *workload);

#endif
