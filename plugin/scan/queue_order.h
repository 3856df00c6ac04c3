/* Puts a partition's waiting jobs in the order in which Slurm looks at them. */
#ifndef SPILLWAY_QUEUE_ORDER_H
#define SPILLWAY_QUEUE_ORDER_H

#include "plugin/scan/cluster.h"

/* By falling priority, and else by age. Hands the queue to the rule's view. */
void queue_sort(cluster_t *cluster, int partition);

#endif
