/* Which partitions a suggestion may touch, and which of them may lend. */
#ifndef SPILLWAY_CONF_SUGGEST_ROLES_H
#define SPILLWAY_CONF_SUGGEST_ROLES_H

#include "contrib/cli/check/conf/survey.h"

/* Why the partition is left out, to follow its name and a colon, or NULL. */
const char *roles_why_left_out(const survey_t *survey, int partition);

/*
 * Of partitions that share nodes, only one lends them. Returns for each
 * partition whether it does. Free with g_free().
 */
bool *roles_choose_lenders(const survey_t *survey);

#endif
