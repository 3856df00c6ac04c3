/* Sends requeued guests home, in every mode, since it undoes our own move. */
#ifndef SPILLWAY_RETURN_HOME_H
#define SPILLWAY_RETURN_HOME_H

#include "plugin/locks.h"
#include "plugin/route_stats.h"
#include "plugin/scan/cluster.h"

/* For the guests that the last scan found pending. Takes the write locks. */
void return_guests_home(cluster_t *cluster, locks_t *locks,
			route_stats_t *routes);

#endif
