/* Proposes groups: partitions with like nodes, like access and open routes. */
#ifndef SPILLWAY_CONF_SUGGEST_H
#define SPILLWAY_CONF_SUGGEST_H

#include "contrib/cli/check/conf/route.h"

/* Returns a value for spillway_groups, or NULL. Free with g_free(). */
char *suggest_groups(const cluster_t *cluster, const settings_t *settings);

#endif
