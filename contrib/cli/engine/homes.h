/* The partitions of jobs that were submitted to several, as with -p a,b. */
#ifndef SPILLWAY_ENGINE_HOMES_H
#define SPILLWAY_ENGINE_HOMES_H

#include "contrib/cli/engine/vector.h"
#include "contrib/cli/site/key_table.h"
#include "contrib/cli/site/site.h"
#include "contrib/cli/trace/trace.h"

typedef VECTOR(int) partition_list_t;

typedef struct {
	const site_t *site;
	const trace_t *trace;
	key_table_t lists;
} homes_t;

homes_t homes_new(const site_t *site, const trace_t *trace);
void homes_destroy(homes_t *homes);

/* Its home and the others that have nodes, or NULL if it named only one. */
const partition_list_t *homes_of(homes_t *homes, const trace_job_t *job);

bool homes_any_job_has_several(const trace_t *trace);

bool partition_list_has(const partition_list_t *list, int partition);

/* Into the order in which Slurm tries them. */
void partition_list_sort(partition_list_t *list, const site_t *site);

#endif
