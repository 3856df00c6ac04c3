/*
 * The spillway_ options of SchedulerParameters, resolved for a list of
 * partitions. Everywhere in model/, a partition is its index in that list and
 * a time is in seconds.
 */
#ifndef SPILLWAY_SETTINGS_H
#define SPILLWAY_SETTINGS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#include "model/complaints.h"
#include "model/options.h"

enum {
	MODE_ON,
	MODE_OBSERVE,
	MODE_OFF
};
enum {
	ORDER_SHORT,
	ORDER_PRIORITY
};
enum {
	OFFER_ALWAYS,
	OFFER_ARRIVAL
};
enum {
	JOBS_ALL,
	JOBS_UNPINNED,
	JOBS_OPT_IN
};
enum {
	LOG_MOVES,
	LOG_DECISIONS
};
enum {
	ALLOW_DEARER = 1,
	ALLOW_PREEMPTIBLE = 2,
	ALLOW_POWER_UP = 4,
	ALLOW_PREEMPT = 8
};
typedef struct {
	char *name;

	/* As a donor */
	int *give; /* receivers in the order they are tried */
	int give_count;
	threshold_t t2;
	int neighbours;
	double move_cost;
	double hysteresis; /* share of capacity */
	int offer;
	int jobs;
	const char *skip_users, *skip_accounts, *skip_qos; /* "a+b" or NULL */
	const char *skip_names; /* likewise, of globs */

	/* As a receiver */
	int take_count; /* how many donors give to it */
	threshold_t t1;
	double owner_wait;
	double max_lend;       /* share of capacity */
	double max_guest_time; /* INFINITY for none */
	int allow;
	double patience; /* INFINITY for none */
	const char *via; /* as written, or NULL */
	/*
	 * The partitions in which its guests may run, in the order tried: its
	 * guest partitions, of which none may exist, or without via, itself.
	 */
	int *doors;
	int door_count;
} partition_settings_t;

typedef struct {
	int mode;
	int order;
	int log;
	double tune_period;
	const char *groups, *routes; /* as written, or NULL */
	const char *metrics_file;

	int route_count;
	int partition_count;
	partition_settings_t *partitions;
	char *text; /* the strings above point into this */
} settings_t;

/* The three values that the tuner chooses. Thresholds are shares of capacity.
 */
typedef struct {
	double t1, t2;
	int neighbours;
} knobs_t;

#define KNOBS_UNTUNED ((knobs_t){ 1, 1, NEIGHBOURS_ALL })

/*
 * Tells listener of every fault in params, which may be NULL and may hold
 * Slurm's own options too. Returns NULL if any was an error.
 */
settings_t *settings_parse(const char *params, const char *const *names,
			   int count, listener_t listener);
void settings_free(settings_t *settings);

/* Returns the index of the partition, or -1. */
int settings_find(const settings_t *settings, const char *name);

/*
 * The knobs in force: tuned, but for those that the admin has fixed. The
 * neighbours are at most give_count; the thresholds are not clamped.
 */
knobs_t settings_knobs(const partition_settings_t *partition, knobs_t tuned,
		       double cpus);

/* The receiver's place in the donor's list, from 0, or INT_MAX if it has none.
 */
static inline int settings_place(const partition_settings_t *donor,
				 int receiver)
{
	for (int i = 0; i < donor->give_count; i++)
		if (donor->give[i] == receiver)
			return i;
	return INT_MAX;
}

static inline bool settings_gives_to(const partition_settings_t *donor,
				     int receiver)
{
	return settings_place(donor, receiver) < donor->give_count;
}

static inline bool settings_is_routed(const partition_settings_t *partition)
{
	return partition->give_count || partition->take_count;
}

const char *settings_mode_name(const settings_t *settings);

/* Whether list, as in "a+b+c", holds name. Either may be NULL. */
bool settings_list_has(const char *list, const char *name);

/* The same for a list of globs, in which case matters. */
bool settings_list_matches(const char *globs, const char *name);

#endif
