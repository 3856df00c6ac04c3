/* Where a replay's cluster comes from: a slurm.conf, or else the history. */
#ifndef SPILLWAY_REPLAY_SITE_CHOICE_H
#define SPILLWAY_REPLAY_SITE_CHOICE_H

#include "contrib/cli/site/site.h"
#include "contrib/cli/trace/trace.h"

/* The options of these names. Each may be NULL. */
typedef struct {
	const char *conf, *partitions, *params;
	const char *const *accounts;
} site_choice_t;

/*
 * Prints any warning or error, and returns an exit status. The site's params
 * then include the given ones.
 */
int site_choose(const site_choice_t *choice, const trace_t *trace,
		site_t **site);

#endif
