/*
 * The state of each module, for the few that put them together. One thread has
 * all of it, so it needs no lock of its own. Only the module that a member is
 * named for changes it, once the state file has been loaded into it.
 */
#ifndef SPILLWAY_MODULES_H
#define SPILLWAY_MODULES_H

#include "plugin/locks.h"
#include "plugin/observe_mode.h"
#include "plugin/move/allocation_quote.h"
#include "plugin/owner_delay.h"
#include "plugin/report/log.h"
#include "plugin/route_stats.h"
#include "plugin/second_queues.h"
#include "plugin/tuning.h"

/* In CPU time */
typedef struct {
	uint64_t probes; /* tries that started nothing */
	double probe_seconds;
	double start_seconds;  /* in tries that did */
	double review_seconds; /* in finding out why jobs wait */
} try_costs_t;

typedef struct {
	locks_t locks;
	cluster_t cluster;
	tuning_t tuning;
	observe_t observe;
	route_stats_t routes;
	second_queues_t second_queues;
	owner_delays_t delays;
	quotes_t *quotes;
	try_costs_t tries; /* pass.c */
	decision_log_t log;
} modules_t;

#endif
