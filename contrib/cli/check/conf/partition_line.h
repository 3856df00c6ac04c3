/*
 * Writes a guest partition's line for the end of slurm.conf, where the file's
 * PartitionName=DEFAULT lines apply to it.
 */
#ifndef SPILLWAY_CONF_PARTITION_LINE_H
#define SPILLWAY_CONF_PARTITION_LINE_H

#include "contrib/cli/check/conf/audience.h"

/* Added to the file for one parse, these show what a new line inherits. */
#define PROBE_TIER 617
#define PROBE_LINES                                                            \
	"PartitionName=+bare\n"                                                \
	"PartitionName=+t PriorityTier=" G_STRINGIFY(                          \
		PROBE_TIER) "\n"                                               \
			    "PartitionName=+s OverSubscribe=NO\n"

typedef struct {
	const slurm_conf_partition_t *bare;
	bool priority_wins; /* DEFAULT has Priority, which beats PriorityTier */
	bool exclusive_wins; /* likewise Exclusive, and OverSubscribe */
} inherited_t;

/* Takes the partitions of PROBE_LINES out of the cluster. */
inherited_t partition_line_probe(cluster_t *cluster);

/* "key=value" as Slurm's parser wants it. Free with g_free(). */
char *partition_line_word(const char *key, const char *value);

/* The set of node names as Slurm writes it. Free with g_free(). */
char *partition_line_nodes(GHashTable *nodes);

/* The words of a line as it grows, each after a space. */
typedef struct {
	const inherited_t *inherited;
	GString *text;
	GPtrArray *stuck; /* keys of DEFAULT lines that it cannot shake off */
} words_t;

words_t words_new(const inherited_t *inherited);
void words_clear(words_t *words);

/* Home's billing, QOS, sharing and defaults, and no limit on a job's size. */
void words_add_terms(words_t *words, const slurm_conf_partition_t *home);

/* Either list may be NULL. */
void words_add_access(words_t *words, list_kind_t kind, const char *allowed,
		      const char *denied);
void words_add_max_time(words_t *words, uint32_t minutes);
void words_add_standing(words_t *words, uint16_t tier, bool is_requeued);

#endif
