/* Reads the options, and finds those that do nothing as they are written. */
#ifndef SPILLWAY_CONF_REVIEW_OPTIONS_H
#define SPILLWAY_CONF_REVIEW_OPTIONS_H

#include "contrib/cli/check/conf/survey.h"
#include "model/settings.h"

/* Returns NULL if an option is bad. */
settings_t *review_options(json_object *findings, const survey_t *survey);

#endif
