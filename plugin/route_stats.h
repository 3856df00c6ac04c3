/*
 * The moves made so far: totals by route, the latest in full, and the routes
 * that are closed to a user whose guests keep failing, or to all if several
 * users' do.
 */
#ifndef SPILLWAY_ROUTE_STATS_H
#define SPILLWAY_ROUTE_STATS_H

#include "plugin/scan/cluster.h"

/* A user whose guests have failed on a route lately. */
typedef struct {
	uid_t user;
	uint32_t failures;   /* in a row */
	uint32_t unanswered; /* since anybody's guest last did well */
	time_t last_failure, closed_until;
} failing_user_t;

typedef struct {
	uint64_t key;
	char *from, *to;
	uint64_t moves, recalls;
	ARRAY(failing_user_t) failing;
	time_t closed_until; /* to everybody */
} route_t;

/* The numbers behind one move. */
typedef struct {
	uint32_t job_id;
	time_t at;
	float cpus, waited;
	float donor_level, t2, receiver_level, t1;
} move_record_t;

typedef struct {
	xhash_t *by_key;
	ARRAY(route_t *) routes;
	move_record_t *recent; /* a ring */
	uint64_t moves;
	uint64_t returns; /* of requeued guests */
	uint64_t recalls; /* among those */
} route_stats_t;

void route_stats_free(route_stats_t *stats);

/* Makes each route of the options known, before its first move. */
void route_stats_follow_partitions(route_stats_t *stats,
				   const cluster_t *cluster);

void route_stats_add_move(route_stats_t *stats, const partition_t *from,
			  const partition_t *to, const move_record_t *move);

static inline void route_stats_add_return(route_stats_t *stats)
{
	stats->returns++;
}

void route_stats_add_recall(route_stats_t *stats, const partition_t *from,
			    const partition_t *to);

/* Returns the job's last move, or NULL if that is not among the latest. */
const move_record_t *route_stats_find_move(const route_stats_t *stats,
					   uint32_t job_id);

/* failed means that the guest went wrong within seconds of its start. */
void route_stats_guest_ended(route_stats_t *stats, const partition_t *from,
			     const partition_t *to, uid_t user, bool failed,
			     time_t now);

/* Returns for how many more seconds the route is closed to the user, or 0. */
time_t route_stats_closed_for(const route_stats_t *stats,
			      const partition_t *from, const partition_t *to,
			      uid_t user, time_t now);

enum {
	QUICK_FAILURE_SECONDS = 15
};

#endif
