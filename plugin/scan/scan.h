/* Copies what the rule needs out of slurmctld. It changes nothing there. */
#ifndef SPILLWAY_SCAN_H
#define SPILLWAY_SCAN_H

#include "plugin/locks.h"
#include "plugin/scan/job_events.h"

typedef enum {
	SCAN_DONE,
	SCAN_NO_MEMORY,
	SCAN_FOREIGN_RECORDS /* slurmctld was built with other record layouts */
} scan_status_t;

typedef enum {
	SCAN_PARTITIONS, /* and the options */
	SCAN_JOBS
} scan_depth_t;

/* Brings our copy of the cluster up to date. Takes the read locks itself. */
scan_status_t scan_cluster(cluster_t *cluster, locks_t *locks,
			   audience_t audience, scan_depth_t depth);

#endif
