/*
 * One association, QOS or user as sacctmgr gives it: a line of a dump, or a
 * row of a table. A later record adds to an earlier one of the same name.
 */
#ifndef SPILLWAY_SITE_ACCOUNTS_RECORD_H
#define SPILLWAY_SITE_ACCOUNTS_RECORD_H

#include "contrib/cli/site/associations.h"

typedef struct accounts_setting accounts_setting_t;

typedef struct {
	const char *key;		   /* interned */
	const accounts_setting_t *setting; /* NULL if it is not simulated */
	const char *value;
} accounts_field_t;

/* What a record is about. Each is from accounts_name(), or NULL. */
typedef struct {
	const char *qos;
	const char *cluster, *account, *user, *partition;
	const char *parent, *default_account;
} record_names_t;

/* Where the records go. */
typedef struct {
	accounts_t *accounts;
	const char *wanted_cluster;	     /* NULL for the only one */
	const char *cluster, *other_cluster; /* as far as they were met */
} accounts_sink_t;

/* Has no value yet. Case and spaces do not matter in the key. */
accounts_field_t accounts_field(const char *key);

/* Whether the two keys name the same setting. */
bool accounts_field_is(const accounts_field_t *field, const char *key);

/* fields is of accounts_field_t. They may give further names. */
bool accounts_record(accounts_sink_t *sink, record_names_t names,
		     const GArray *fields, GError **error);

#endif
