/*
 * The marker in a guest's AdminComment, which other programs write to as well.
 * In text it is a word, and in a JSON object the member "spillway":
 *
 *     ticket 42 spillway:from=cpu1
 *     {"ticket":42,"spillway":"spillway:from=cpu1"}
 */
#ifndef SPILLWAY_COMMENT_H
#define SPILLWAY_COMMENT_H

#include <stdio.h>

/* Followed by the home, with %XX for whatever would end a word or a string */
#define MARKER_PREFIX "spillway:from="

/* Only release 0.1.0 wrote this word. */
#define SHARING_PREFIX "spillway:shared="

/*
 * A waiting job's SystemComment is ours if it begins with this. Reason codes
 * follow, each with its receivers or with * for all, and perhaps when the
 * guests end that it waits behind:
 *
 *     spillway: above_t1=cpu2,cpu3 access=lab guests_end=2026-03-02T10:14:07
 */
#define NOTE_PREFIX "spillway: "
#define NOTE_GUESTS_END "guests_end"

/* A partition's name, as it stands in the marker and in such a note. */
void comment_print_name(FILE *out, const char *name);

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
