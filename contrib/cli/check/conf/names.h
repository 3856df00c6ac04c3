/* What a name hints at, and lists of names that stay short enough to read. */
#ifndef SPILLWAY_CONF_NAMES_H
#define SPILLWAY_CONF_NAMES_H

#include <glib.h>
#include <json.h>
#include <stdbool.h>

/*
 * Whether one of words ("a,b", in lower case) stands in text apart from other
 * letters, as "test" does in "gpu-Test2" and not in "latest". text may be NULL.
 */
bool names_hint_at(const char *text, const char *words);

/* Adds word to the list "a,b", unless it is there. */
void names_add_word(GString *list, const char *word);

/* Below, names holds strings that it does not own. Free with g_free(). */

/* "a, b and c", or "a, b, c and 47 more" */
char *names_in_prose(const GPtrArray *names);

/* "a+b+c", or "a+b+c+(47 more)" */
char *names_in_brief(const GPtrArray *names);

/* "a+b+c", however many there are */
char *names_in_full(const GPtrArray *names);

json_object *names_to_json(const GPtrArray *names);

/*
 * keys has a string or NULL for each partition. Returns the names of those with
 * the same key as first, and frees their keys. Returns NULL if first has none.
 */
GPtrArray *names_take_alike(GPtrArray *keys, guint first, const char **names);

#endif
