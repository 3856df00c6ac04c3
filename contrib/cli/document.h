/* Reads the JSON that the plugin and spillway-conf write, and speaks of it. */
#ifndef SPILLWAY_DOCUMENT_H
#define SPILLWAY_DOCUMENT_H

#include "contrib/cli/table.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* Returns NULL, and sets error, unless the file holds a JSON object. */
json_object *document_load(const char *path, GError **error);

/* For a member that is missing or null these give NULL, "", NAN and false. */
json_object *document_member(json_object *object, const char *key);
const char *document_text(json_object *object, const char *key);
double document_number(json_object *object, const char *key);
bool document_flag(json_object *object, const char *key);
bool document_says(json_object *object, const char *key, const char *text);

/* A member as people read it. Free with g_free(). */
char *document_format(json_object *object, const char *key, column_type_t type);
char *document_date(json_object *object, const char *key);

/* Returns NULL past the end, and for what is not an array. */
json_object *document_item(json_object *array, size_t index);

#define document_each(item, array)                                             \
	for (size_t item##_at = 0; ((item) = document_item(array, item##_at)); \
	     item##_at++)

/* Prints one line in which no text can act on the terminal. */
void document_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
