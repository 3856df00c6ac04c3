/*
 * All that the plugin knows. One thread owns it, so it needs no lock of its
 * own. Arrays by partition share the layout's indexes.
 */
#ifndef SPILLWAY_BALANCER_H
#define SPILLWAY_BALANCER_H

#include "model/predictor.h"
#include "model/rule.h"
#include "model/tuner.h"
#include "plugin/counters.h"
#include "plugin/layout.h"
#include "plugin/ledger.h"
#include "model/state_format.h"
#include "plugin/quote.h"
#include "plugin/traffic.h"

/* How far down a queue we work out where its jobs will start. */
enum {
	PLAN_DEPTH = 512
};

/* What the last scan found in a partition, beyond the rule's view of it. */
typedef struct {
	ARRAY(waiting_job_t) queue; /* ids are indexes in the ledger */
	ARRAY(uint32_t)
	others; /* pending jobs that are not demand, or not queued */
	uint32_t shared_count; /* queued jobs that name several partitions */
	uint32_t waiting, guests_in, guests_out;
	uint64_t supply_print,
		demand_print; /* change when its nodes or queue do */
	time_t supply_changed, last_submitted, last_ended;

	knobs_t in_force;

	/* The most that it has to offer a guest */
	double max_time;
	double node_cpus; /* free on one node */
	time_t hole_end;  /* the latest time at which a free node is needed */
	time_t hole_seen; /* 0 if it has changed since */
} census_t;

/* What the log last said of a partition. */
typedef struct {
	const char *state;
	time_t state_at, tune_at;
	knobs_t knobs;
	double phi;
} logged_t;

/* A guest that runs. */
typedef struct {
	uint32_t job_id;
	int home;
} guest_t;

/* A would-be guest of observe mode. */
typedef struct {
	uint32_t receiver; /* its name_hash */
	resources_t need;
	time_t until;
} booking_t;

typedef struct {
	settings_t *settings; /* without routes if the options have an error */
	char *option_errors;
	char *state_folder;
	unsigned configuration; /* counts reconfigures */
	int rpc_limit;

	layout_t layout;
	ledger_t ledger;
	census_t *census;
	partition_view_t *views;
	tuned_partition_t *tuned;
	logged_t *logged;
	rule_t *rule;
	predictor_t *predictor;
	quotes_t *quotes;
	ARRAY(guest_t) guests;

	time_t now;	      /* of the last scan */
	time_t watched_since; /* what came before is known, or never will be */
	time_t backfill_begun,
		backfill_done; /* starts of the last such cycles */
	uint32_t next_job_id;  /* the scan saw every job before it */
	size_t next_to_read, next_to_tell; /* whose turn it is */
	ARRAY(uint32_t)
	requeued; /* ledger indexes of guests that are pending */

	tuner_status_t tuner_status;
	double cluster_phi;
	traffic_t traffic;
	counters_t counters;
	observed_t observed, observed_logged;
	ARRAY(booking_t) bookings;
} balancer_t;

/* Returns NULL when out of memory. */
balancer_t *balancer_create(void);
void balancer_free(balancer_t *balancer);

/*
 * Reads the options and the partitions afresh, and keeps what it has learned of
 * each partition by name. Needs the read locks. Returns false when out of
 * memory, with the layout empty.
 */
bool balancer_configure(balancer_t *balancer, unsigned configuration);

/* Puts the tuned and fixed values in force. */
void balancer_set_knobs(balancer_t *balancer);

static inline entry_t *balancer_entry(const balancer_t *balancer,
				      uint32_t index)
{
	return &balancer->ledger.entries.items[index];
}

static inline bool balancer_is_routed(const balancer_t *balancer, int index)
{
	return settings_is_routed(&balancer->settings->partitions[index]);
}

/* "down", "donor", "receiver" or "neutral" */
const char *balancer_state(const balancer_t *balancer, int index);

/* "on", "observe", "off" or "error" */
const char *balancer_mode(const balancer_t *balancer);

/* "cold", "tuned", "saturated" or "failed" */
const char *balancer_model(tuner_status_t status);

#endif
