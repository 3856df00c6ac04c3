/*
 * What an accounts_t holds: the tree of associations, the QOSs and the users'
 * defaults. Every name, and every list "a,b", is from accounts_name().
 */
#ifndef SPILLWAY_SITE_ASSOCIATIONS_H
#define SPILLWAY_SITE_ASSOCIATIONS_H

#include "contrib/cli/site/accounts.h"
#include "contrib/cli/site/tres.h"

/* The number that Slurm keeps, and dumps, for Fairshare=parent. */
#define SHARES_OF_PARENT 2147483647.0

/* What an association or a QOS sets. INFINITY and NULL are not set. */
typedef struct {
	tres_t group;	 /* GrpTRES and GrpJobs */
	tres_t per_job;	 /* MaxTRES */
	tres_t per_user; /* of an association, only MaxJobs */
	tres_t per_account;
	double max_wall, priority;
	bool has_budget; /* GrpTRESMins or GrpWall */

	/* Of an association */
	double shares;
	const char *qos_list, *default_qos;

	/* Of a QOS */
	double usage_factor, limit_factor;
	const char *preempts;
	bool has_preempt_mode, preempts_itself;
	uint16_t preempt_mode; /* as in model/partition_rules.h */
	bool overrides_partition, ignores_max_time;
	bool is_relative; /* its TRES are percentages */
} terms_t;

typedef struct association {
	const char *user; /* NULL for the account's own */
	const char *account, *partition;
	struct association *parent; /* NULL for root */
	bool is_parent_known;
	int index; /* above its parent's */
	terms_t terms;
} association_t;

typedef struct {
	const char *name;
	int index;
	terms_t terms;
} qos_t;

typedef struct {
	const char *default_account;
	const char *first_account; /* NULL if it has no association */
	bool has_other_accounts;
} listed_user_t;

struct accounts {
	GPtrArray *associations; /* root first */
	GHashTable *association_set;
	GPtrArray *qoss; /* the first has no name, and sets nothing */
	GHashTable *qos_by_name;
	GHashTable *users;   /* name to listed_user_t */
	GHashTable *ignored; /* names of what is set and not simulated */
};

/* Interned, and in lower case, since Slurm ignores case. NULL stays NULL. */
const char *accounts_name(const char *text);

terms_t terms_unset(void);

/* A set of association_t, by user, account and partition, that owns them. */
GHashTable *association_set_new(void);
association_t *association_set_find(GHashTable *set, const char *user,
				    const char *account, const char *partition);
association_t *association_set_add(GHashTable *set, const char *user,
				   const char *account, const char *partition,
				   association_t *parent);

/* Takes what it does not set from its parent, as far as Slurm does. */
void association_inherit(association_t *association);

/* Has only root. */
accounts_t *accounts_new(void);

/* These find one, or else add it. A new account is under root. */
association_t *accounts_need_account(accounts_t *accounts, const char *name);
association_t *accounts_need_association(accounts_t *accounts, const char *user,
					 const char *account,
					 const char *partition);
listed_user_t *accounts_need_user(accounts_t *accounts, const char *name);
qos_t *accounts_need_qos(accounts_t *accounts, const char *name);

/* Numbers the associations, and has each inherit. Fails on a circle. */
bool accounts_settle(accounts_t *accounts, GError **error);

static inline association_t *accounts_root(const accounts_t *accounts)
{
	return accounts->associations->pdata[0];
}

/* The one that a job in this partition would have, or NULL. */
association_t *accounts_find_association(const accounts_t *accounts,
					 const char *user, const char *account,
					 const char *partition);

/* Returns the QOS that has no name if none has this one. */
const qos_t *accounts_find_qos(const accounts_t *accounts, const char *name);

#endif
