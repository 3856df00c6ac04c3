/*
 * Who the ordinary users are, as far as the partitions' access lists show it.
 * slurm.conf does not say who is in a group or has a QOS, so this goes by the
 * default partition, by common names, and by names that most lists share.
 */
#ifndef SPILLWAY_CONF_AUDIENCE_H
#define SPILLWAY_CONF_AUDIENCE_H

#include "contrib/cli/check/conf/cluster.h"

typedef enum {
	LIST_GROUPS,
	LIST_ACCOUNTS,
	LIST_QOS,
	LIST_KINDS
} list_kind_t;

/* Each is a list such as "a,b". */
typedef struct {
	GString *staff[LIST_KINDS], *ordinary[LIST_KINDS];
} audience_t;

audience_t audience_read(const cluster_t *cluster);
void audience_clear(audience_t *audience);

/* "Groups", "Accounts" or "Qos", as after Allow and Deny. */
const char *audience_key(list_kind_t kind);

/* NULL if there is no such list, or Slurm ignores it. */
const char *audience_allowed(const slurm_conf_partition_t *line,
			     list_kind_t kind);
const char *audience_denied(const slurm_conf_partition_t *line,
			    list_kind_t kind);

bool audience_is_public(const audience_t *audience,
			const slurm_conf_partition_t *line);
bool audience_is_staff(const audience_t *audience,
		       const slurm_conf_partition_t *line);

/*
 * Returns NULL if the lists of this kind let home's ordinary jobs in there.
 * Otherwise it says why none get in, and sets is_total, or says which do. Free
 * with g_free().
 */
char *audience_obstacle(const audience_t *audience, list_kind_t kind,
			const slurm_conf_partition_t *home,
			const slurm_conf_partition_t *there, bool *is_total);

#endif
