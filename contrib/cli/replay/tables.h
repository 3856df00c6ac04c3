/* A comparison's figures as tables. One that would have no rows is NULL. */
#ifndef SPILLWAY_REPLAY_TABLES_H
#define SPILLWAY_REPLAY_TABLES_H

#include "contrib/cli/replay/comparison.h"
#include "contrib/cli/table.h"

/* Lines that say how many jobs were replayed, which were not, and on what. */
GStrv comparison_notes(const comparison_t *comparison);

table_t *comparison_sizes(const comparison_t *comparison);
table_t *comparison_policies(const comparison_t *comparison);

/* The added wait is over that under the policy none, if that was replayed. */
table_t *comparison_partitions(const comparison_t *comparison, size_t outcome);

/* The history's own waits beside those under the policy none. */
table_t *comparison_recorded(const comparison_t *comparison);

/* The waits of jobs with GPUs, and the use of the GPUs, by policy. */
table_t *comparison_gpus(const comparison_t *comparison);

/* What preemption and second queues cost, by policy. */
table_t *comparison_costs(const comparison_t *comparison);

/* Mean waits by width and by user, with a column for each policy. */
table_t *comparison_classes(const comparison_t *comparison);

/* All figures of those classes under one policy. Never NULL. */
table_t *comparison_widths(const summary_t *summary);
table_t *comparison_users(const summary_t *summary);

#endif
