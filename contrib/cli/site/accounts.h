/* The associations and QOSs of a cluster, as sacctmgr lists or dumps them. */
#ifndef SPILLWAY_SITE_ACCOUNTS_H
#define SPILLWAY_SITE_ACCOUNTS_H

#include <glib.h>

typedef struct accounts accounts_t;

/*
 * Reads what `sacctmgr dump` or `sacctmgr -P show` wrote. paths ends with NULL.
 * Keeps only this cluster's, if its name is given, and refuses several if not.
 */
accounts_t *accounts_read(const char *const *paths, const char *cluster,
			  GError **error);

/*
 * Asks this machine's sacctmgr. Returns NULL if it has no answer in time, or
 * does not know the cluster.
 */
accounts_t *accounts_ask(const char *cluster);

void accounts_free(accounts_t *accounts);

#endif
