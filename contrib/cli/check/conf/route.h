/*
 * What slurm.conf alone says about a route: the plugin's refusals that hold for
 * every ordinary job, or for every job that does not ask for something
 * particular.
 */
#ifndef SPILLWAY_CONF_ROUTE_H
#define SPILLWAY_CONF_ROUTE_H

#include "contrib/cli/check/conf/survey.h"
#include "model/reason.h"
#include "model/settings.h"

typedef struct {
	reason_t reason;
	bool is_total; /* no ordinary job passes */
	char *text;    /* calls the donor "home", so that donors can share it */
} obstacle_t;

/*
 * Returns an array of obstacle_t. If one is total, it is the only one. Of
 * several guest partitions, the one that serves the donor best is judged.
 */
GArray *route_obstacles(const survey_t *survey, const settings_t *settings,
			int from, int to);

/* The same, if guests ran in door, which need not be one of the cluster's. */
GArray *route_obstacles_in(const survey_t *survey, const settings_t *settings,
			   int from, int to, const partition_t *door);

/* Whether the receiver's GPUs are home's, or are known or priced as better. */
bool route_has_fit_gpus(const survey_t *survey, int from, int to);

bool route_is_shut(const GArray *obstacles);

#endif
