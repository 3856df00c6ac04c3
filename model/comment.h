/*
 * The marker in a guest's AdminComment, which other programs write to as well.
 * In text it is a word, and in a JSON object the member "spillway":
 *
 *     ticket 42 spillway:from=cpu1
 *     {"ticket":42,"spillway":"spillway:from=cpu1"}
 */
#ifndef SPILLWAY_COMMENT_H
#define SPILLWAY_COMMENT_H

#include <stddef.h>

/* Followed by the home, with %XX for whatever would end a word or a string */
#define MARKER_PREFIX "spillway:from="

/* Only release 0.1.0 wrote this word. */
#define SHARING_PREFIX "spillway:shared="

/*
 * Returns a marked copy of comment, which may be NULL, from malloc(). Returns
 * NULL when out of memory, and for JSON that has no place for a member.
 */
char *comment_marked(const char *comment, const char *home);

/* Leaves all that is not ours. */
void comment_unmark(char *comment);

/* Returns what follows prefix in its word and sets length, or NULL. */
const char *comment_find(const char *comment, const char *prefix,
			 size_t *length);

#endif
