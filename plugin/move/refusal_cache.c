#include "plugin/move/refusal_cache.h"

#include "model/recall.h"

enum {
	REMEMBERED_REFUSALS = 16384,
	/* A refusal stands this long at most, since not all its causes show. */
	LASTING_SECONDS = 15,
	PASSING_SECONDS = 5
};

typedef struct {
	uint64_t key;
	uint64_t fingerprint; /* of the receiver's nodes and queues */
	time_t expires;
	verdict_t verdict;
} refusal_t;

struct refusals {
	refusal_t slots[REMEMBERED_REFUSALS];
};

refusals_t *refusals_create(void)
{
	return xmalloc(sizeof(refusals_t));
}

void refusals_free(refusals_t *refusals)
{
	xfree(refusals);
}

static uint64_t fingerprint_of(const cluster_t *cluster, int receiver)
{
	uint64_t fingerprint = 0;

	array_each (other, cluster->layout.partitions[receiver].overlaps)
		fingerprint += cluster->census[*other].supply_fingerprint +
			       cluster->census[*other].demand_fingerprint;
	return fingerprint;
}

uint64_t refusals_key(const cluster_t *cluster, const move_t *move)
{
	const partition_t *partitions = cluster->layout.partitions;
	uint64_t route = (uint64_t) partitions[move->from].name_hash << 32 |
			 partitions[move->to].name_hash;
	uint64_t setup = (uint64_t) move->withheld << 56 ^
			 (uint64_t) move->way << 62 ^
			 (uint64_t) cluster->config.generation << 32 ^
			 GLANCE(last_part_update);

	/* Guests of like horizons are wanted back alike. */
	if (cluster->views[move->to].recalls)
		setup = hash_mix(setup,
				 4 * log2(1 + recall_horizon(move->job)));
	return hash_mix(
		hash_mix(cluster_job(cluster, move->job->id)->shape, route),
		setup);
}

static bool is_lasting(const verdict_t *verdict)
{
	/* Only the lack of a lasting obstacle is remembered as no refusal. */
	return !verdict->reason ||
	       (reason_is_lasting(verdict->reason) && !verdict->hangs_on_room);
}

const verdict_t *refusals_find(const refusals_t *refusals,
			       const cluster_t *cluster, uint64_t key,
			       int receiver)
{
	const refusal_t *refusal = &refusals->slots[key % REMEMBERED_REFUSALS];
	bool stands =
		refusal->key == key && refusal->expires > cluster->now &&
		(is_lasting(&refusal->verdict) ||
		 refusal->fingerprint == fingerprint_of(cluster, receiver));

	return stands ? &refusal->verdict : NULL;
}

void refusals_add(refusals_t *refusals, const cluster_t *cluster, uint64_t key,
		  int receiver, const verdict_t *verdict)
{
	reason_t reason = verdict->reason;
	time_t seconds =
		is_lasting(verdict) ? LASTING_SECONDS : PASSING_SECONDS;

	/* These are about one job, not about its shape. */
	if (reason == REASON_CHANGED || reason == REASON_STARTS_AT_HOME ||
	    reason == REASON_NOT_RUNNABLE)
		return;
	/* A second change within the second would not show in the key. */
	if (GLANCE(last_part_update) >= time(NULL))
		return;
	refusals->slots[key % REMEMBERED_REFUSALS] =
		(refusal_t){ key, fingerprint_of(cluster, receiver),
			     cluster->now + seconds, *verdict };
}
