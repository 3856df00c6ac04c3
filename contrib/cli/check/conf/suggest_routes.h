/* Writes a plan's groups and routes. */
#ifndef SPILLWAY_CONF_SUGGEST_ROUTES_H
#define SPILLWAY_CONF_SUGGEST_ROUTES_H

#include "contrib/cli/check/conf/params_line.h"
#include "contrib/cli/check/conf/proposal.h"
#include "contrib/cli/check/conf/suggest_plan.h"

/* Adds each to the proposal, and to params. */
void suggest_routes(proposal_t *proposal, params_t *params, const plan_t *plan);

/* Returns a value for spillway_groups, or NULL. Free with g_free(). */
char *suggest_groups(const plan_t *plan);

#endif
