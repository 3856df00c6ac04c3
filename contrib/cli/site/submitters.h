/*
 * Who is behind a job: what the history says of its owner, completed from the
 * accounts. Users and accounts that those lack are added to the tree.
 */
#ifndef SPILLWAY_SITE_SUBMITTERS_H
#define SPILLWAY_SITE_SUBMITTERS_H

#include "contrib/cli/site/associations.h"
#include "contrib/cli/site/key_table.h"
#include "contrib/cli/trace/trace.h"

/* What all of a user's jobs show. Those with no user count as one user's. */
typedef struct {
	const char *name;	 /* as in the history, or NULL */
	const char *listed_name; /* from accounts_name(), or "" */
	bool has_associations;
	uint32_t index;
	GArray *homes;	   /* int */
	GPtrArray *groups; /* names */
} history_user_t;

typedef enum {
	KNOWN_NOT, /* any name is a guess */
	KNOWN_BY_DEFAULT,
	KNOWN_FROM_HISTORY
} known_t;

/* The owner of some jobs that have the same home. */
typedef struct {
	int home;
	history_user_t *user;
	const char *group, *account; /* either may be NULL */
	const char *qos_name;
	known_t account_known, qos_known;
	const association_t *association; /* at home */
	const qos_t *qos;
} submitter_t;

typedef struct {
	const trace_t *trace;
	const accounts_t *accounts; /* the site's, or else no_accounts */
	accounts_t *no_accounts;
	const char **partition_names; /* from accounts_name() */
	GPtrArray *tree;	      /* association_t by index */
	GHashTable *added;	      /* those that the accounts lack */
	GHashTable *users;
	key_table_t by_owner_and_home;
} submitters_t;

submitters_t *submitters_new(const site_t *site, const trace_t *trace);
void submitters_free(submitters_t *submitters);

/* The tree is complete, so a job unlike any in the trace may belong to root. */
const submitter_t *submitter_of(submitters_t *submitters,
				const trace_job_t *job);

/* The association that the accounts list for it in a partition, or NULL. */
const association_t *submitter_listed_in(const submitters_t *submitters,
					 const submitter_t *submitter,
					 int partition);

bool user_has_jobs_in(const history_user_t *user, int partition);

#endif
