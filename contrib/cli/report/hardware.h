/* Whose nodes are whose, as far as slurm.conf or --partitions tells. */
#ifndef SPILLWAY_REPORT_HARDWARE_H
#define SPILLWAY_REPORT_HARDWARE_H

#include "contrib/cli/site/site.h"
#include "contrib/cli/trace/trace.h"
#include "model/settings.h"

typedef struct {
	uint32_t first, count;
} span_t;

typedef struct {
	site_t *site;	      /* its first partitions are the trace's */
	settings_t *settings; /* NULL if slurm.conf gives none */
	/* If false, each partition is one node, or none if its size is unknown.
	 */
	bool has_nodes;
	span_t *lists; /* for each node list of the trace, its part of listed */
	GArray *listed; /* int: the nodes that the site knows */
} hardware_t;

/*
 * Reads conf, or with NULL the machine's own slurm.conf if it fits the history.
 * partitions is the value of --partitions, or NULL.
 */
hardware_t *hardware_read(const trace_t *trace, const char *conf,
			  const char *partitions, GError **error);
void hardware_free(hardware_t *hardware);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hardware_t, hardware_free)

/* The index of the partition, which is added if it is new. */
int hardware_partition(hardware_t *hardware, const char *name);

/* The known nodes of a job that ran on the hardware of this partition. */
const int *hardware_nodes(const hardware_t *hardware, const trace_job_t *job,
			  int partition, uint32_t *count);

/* Whether another partition lends its nodes through this one. */
bool hardware_is_guest_partition(const hardware_t *hardware, int partition);

/*
 * The receiver that lent its nodes to a guest, which is the partition that it
 * ran in unless spillway_via says otherwise. home may be -1.
 */
int hardware_owner(const hardware_t *hardware, const trace_job_t *job,
		   int home);

/* The one partition that has a route to the owner, or -1. */
int hardware_only_donor(const hardware_t *hardware, int owner);

/* NULL for a partition of which the settings say nothing. */
const partition_settings_t *hardware_settings(const hardware_t *hardware,
					      int partition);

#endif
