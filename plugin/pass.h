/* Runs the rule over the last scan, and tries each move that it wants. */
#ifndef SPILLWAY_PASS_H
#define SPILLWAY_PASS_H

#include "plugin/modules.h"

/* What one pass leaves for the next: refusals, and how far it got. */
typedef struct passes passes_t;

passes_t *passes_create(void);
void passes_free(passes_t *passes);

/* Call after each rebuild of the cluster's copy. */
void passes_follow_partitions(passes_t *passes, const cluster_t *cluster);

/* Takes the locks itself. Returns false if it was cut short. */
bool pass_run(passes_t *passes, modules_t *modules);

/* When it is due or asked for: measures the owners' delay, and writes notes. */
void passes_review(passes_t *passes, modules_t *modules, bool is_asked);

#endif
