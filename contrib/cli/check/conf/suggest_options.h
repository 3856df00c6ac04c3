/* Writes the receivers' options of a plan, with what each costs whom. */
#ifndef SPILLWAY_CONF_SUGGEST_OPTIONS_H
#define SPILLWAY_CONF_SUGGEST_OPTIONS_H

#include "contrib/cli/check/conf/params_line.h"
#include "contrib/cli/check/conf/proposal.h"
#include "contrib/cli/check/conf/suggest_plan.h"

/* Adds each to the proposal, and to params. vias is from suggest_guests(). */
void suggest_options(proposal_t *proposal, params_t *params, const plan_t *plan,
		     const GPtrArray *vias);

#endif
