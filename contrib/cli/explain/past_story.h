/* Puts the answer of past_job_ask() in words. */
#ifndef SPILLWAY_PAST_STORY_H
#define SPILLWAY_PAST_STORY_H

#include "contrib/cli/document.h"

void past_story_print(const char *job, json_object *answer);

#endif
