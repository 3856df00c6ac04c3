/* Adds members to the JSON that spillway-conf answers with. */
#ifndef SPILLWAY_CONF_ANSWER_H
#define SPILLWAY_CONF_ANSWER_H

#include "contrib/cli/document.h"

static inline void answer_text(json_object *object, const char *key,
			       const char *text)
{
	json_object_object_add(object, key, table_json_text(text));
}

/* INFINITY becomes null. */
static inline void answer_number(json_object *object, const char *key,
				 double number)
{
	json_object_object_add(object, key, table_json_number(number));
}

static inline void answer_flag(json_object *object, const char *key, bool flag)
{
	json_object_object_add(object, key, json_object_new_boolean(flag));
}

/* Returns the new array, which object owns. */
static inline json_object *answer_array(json_object *object, const char *key)
{
	json_object *array = json_object_new_array();

	json_object_object_add(object, key, array);
	return array;
}

#endif
