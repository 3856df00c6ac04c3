/* Puts a partition's waiting jobs in the order in which Slurm looks at them. */
#ifndef SPILLWAY_QUEUE_H
#define SPILLWAY_QUEUE_H

#include "plugin/balancer.h"

/* By falling priority, and else by age. Hands the queue to the rule's view. */
void queue_sort(balancer_t *balancer, int partition);

#endif
