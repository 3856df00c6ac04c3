/*
 * Who is in which group, by this machine's user database. That may be a slow
 * directory, so each user and each group is looked up once, when needed.
 */
#ifndef SPILLWAY_SITE_LOCAL_GROUPS_H
#define SPILLWAY_SITE_LOCAL_GROUPS_H

#include <stdbool.h>

typedef struct local_groups local_groups_t;

local_groups_t *local_groups_new(void);
void local_groups_free(local_groups_t *groups);

/* Whether the user is in any of "a,b". Both must outlive groups. */
bool local_groups_have(local_groups_t *groups, const char *list,
		       const char *user);

#endif
