/* Copies what the rule needs out of slurmctld. It changes nothing there. */
#ifndef SPILLWAY_SCAN_H
#define SPILLWAY_SCAN_H

#include "plugin/balancer.h"

typedef enum {
	SCAN_DONE,
	SCAN_NO_MEMORY,
	SCAN_FOREIGN_RECORDS /* slurmctld was built with other record layouts */
} scan_status_t;

typedef enum {
	SCAN_PARTITIONS, /* only configure */
	SCAN_JOBS
} scan_depth_t;

/*
 * Fills the layout, the ledger, the census and the views, after configuring the
 * balancer if that is due. Takes the read locks itself.
 */
scan_status_t scan_cluster(balancer_t *balancer,
			   const _Atomic unsigned *configuration,
			   scan_depth_t depth);

#endif
