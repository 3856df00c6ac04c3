/* Puts the plugin's answer about a job into words. */
#ifndef SPILLWAY_STORY_H
#define SPILLWAY_STORY_H

#include <json.h>

/* job is its name as the user gave it. */
void story_print(const char *job, json_object *answer);

#endif
