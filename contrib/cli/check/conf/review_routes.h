/* What keeps jobs off the routes, and what is amiss with their receivers. */
#ifndef SPILLWAY_CONF_REVIEW_ROUTES_H
#define SPILLWAY_CONF_REVIEW_ROUTES_H

#include "contrib/cli/check/conf/route.h"

/* Returns how many routes ordinary users' jobs can take. */
int review_routes(json_object *findings, const survey_t *survey,
		  const settings_t *settings);

#endif
