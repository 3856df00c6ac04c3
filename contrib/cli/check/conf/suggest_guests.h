/* The guest partitions that a plan needs: one for each set of donors' terms. */
#ifndef SPILLWAY_CONF_SUGGEST_GUESTS_H
#define SPILLWAY_CONF_SUGGEST_GUESTS_H

#include "contrib/cli/check/conf/partition_line.h"
#include "contrib/cli/check/conf/proposal.h"
#include "contrib/cli/check/conf/suggest_plan.h"

/*
 * Adds their lines to the proposal. Returns each partition's value of
 * spillway_via, as an array of strings or NULLs.
 */
GPtrArray *suggest_guests(proposal_t *proposal, const plan_t *plan,
			  const inherited_t *inherited);

#endif
