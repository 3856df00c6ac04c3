/*
 * What slurm.conf alone says about a route: the plugin's refusals that hold for
 * every job, or for every job that does not ask for something particular.
 */
#ifndef SPILLWAY_CONF_ROUTE_H
#define SPILLWAY_CONF_ROUTE_H

#include "contrib/cli/check/conf/cluster.h"
#include "model/reason.h"
#include "model/settings.h"

typedef struct {
	reason_t reason;
	bool is_total; /* no job passes */
	char *text;    /* calls the donor "home", so that donors can share it */
} obstacle_t;

/* Returns an array of obstacle_t. If one is total, it is the only one. */
GArray *route_obstacles(const cluster_t *cluster, const settings_t *settings,
			int from, int to);

bool route_is_shut(const GArray *obstacles);

#endif
