/* What a history shows of the jobs that each partition admits. */
#ifndef SPILLWAY_SITE_HISTORY_ACCESS_H
#define SPILLWAY_SITE_HISTORY_ACCESS_H

#include "contrib/cli/site/site.h"
#include "contrib/cli/trace/trace.h"

/*
 * Sets each partition's max_time, known_constraints and lists of accounts and
 * QOSs. A recorded guest counts both where it ran and at its home.
 */
void history_access_infer(site_t *site, const trace_t *trace);

/* The keys of a table as an interned "a,b", or NULL if it has none. */
const char *sorted_words(GHashTable *names);

#endif
