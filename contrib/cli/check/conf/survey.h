/* What each partition is for, and what it has, as far as slurm.conf shows. */
#ifndef SPILLWAY_CONF_SURVEY_H
#define SPILLWAY_CONF_SURVEY_H

#include "contrib/cli/check/conf/audience.h"

/* The nodes are those that would take jobs. */
typedef struct {
	int nodes, gpu_nodes, cloud_nodes;
	int most_threads;		  /* that are handed out as one core */
	double least_memory, most_memory; /* for each CPU */
	GString *gpu_types;		  /* "a,b", or empty if none is named */
	int families;			  /* a bit for each kind of processor */

	bool is_staffs;
	bool is_closed; /* to ordinary users, as an owner's partition is */
	bool is_scavenger;
} profile_t;

typedef struct {
	const cluster_t *cluster;
	audience_t audience;
	profile_t *profiles;
	GHashTable *gpu_nodes; /* a set of names */
} survey_t;

/* The cluster's dangers must have been found. */
survey_t survey_take(const cluster_t *cluster);
void survey_clear(survey_t *survey);

static inline bool profile_is_all_gpus(const profile_t *profile)
{
	return profile->gpu_nodes && profile->gpu_nodes == profile->nodes;
}

/*
 * Whether jobs of the first partition could preempt some of the second. By QOS
 * only the database knows, so it is true wherever they share a node.
 */
bool survey_may_preempt(const partition_t *partition,
			const partition_t *victim);

/* Whether the partition is a scavenger that fills some of receiver's nodes. */
bool survey_scavenges(const survey_t *survey, int partition, int receiver);

/*
 * Whether a guest partition admits only the owner's own users. It then needs
 * none of the owner's nodes, and may stand in a list that all owners share.
 */
bool survey_is_owners_own(const survey_t *survey, int owner,
			  const slurm_conf_partition_t *guests);

#endif
