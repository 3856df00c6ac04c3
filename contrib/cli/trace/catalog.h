/*
 * Fills a trace's lists of needs, owners and nodes so that each entry differs
 * from the others. The functions return indexes in those lists.
 */
#ifndef SPILLWAY_TRACE_CATALOG_H
#define SPILLWAY_TRACE_CATALOG_H

#include <stdbool.h>

#include "contrib/cli/trace/trace.h"

typedef struct catalog catalog_t;

catalog_t *catalog_new(trace_t *trace);
void catalog_free(catalog_t *catalog);

uint32_t catalog_needs(catalog_t *catalog, const trace_needs_t *needs);

/* The names need not be interned. "ada(1001)" is "ada". */
uint32_t catalog_owner(catalog_t *catalog, trace_owner_t names);

/* For an owner with numbers for names. Each is given plus 1, or 0 if unknown.
 */
uint32_t catalog_numbered_owner(catalog_t *catalog, uint32_t user,
				uint32_t group);

/* Whether an owner so far had this among its names. */
bool catalog_has_name(const catalog_t *catalog, const char *name);

/* For a text that host_list_count() accepts. */
uint32_t catalog_node_list(catalog_t *catalog, const char *text);

#endif
